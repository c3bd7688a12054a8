//! A sound file as stereo samples. kira's own decoding stops at two channels.

use kira::Frame;
use std::f32::consts::FRAC_1_SQRT_2;
use std::io::Cursor;
use std::sync::Arc;
use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

/// The channels besides the front pair that are heard on one side.
const LEFT: Position = Position::FRONT_LEFT_CENTER
    .union(Position::FRONT_LEFT_WIDE)
    .union(Position::SIDE_LEFT)
    .union(Position::REAR_LEFT)
    .union(Position::TOP_FRONT_LEFT)
    .union(Position::TOP_REAR_LEFT);
const RIGHT: Position = Position::FRONT_RIGHT_CENTER
    .union(Position::FRONT_RIGHT_WIDE)
    .union(Position::SIDE_RIGHT)
    .union(Position::REAR_RIGHT)
    .union(Position::TOP_FRONT_RIGHT)
    .union(Position::TOP_REAR_RIGHT);

pub struct Decoder {
    reader: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    pub sample_rate: u32,
}

impl Decoder {
    pub fn open(file: Arc<[u8]>) -> Result<Self, Error> {
        let source = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
        let reader = symphonia::default::get_probe().probe(
            &Default::default(),
            source,
            Default::default(),
            Default::default(),
        )?;

        let no_sound = || Error::Unsupported("it has no sound track");
        let track = reader.default_track(TrackType::Audio).ok_or_else(no_sound)?;
        let parameters = track.codec_params.as_ref().ok_or_else(no_sound)?;
        let parameters = parameters.audio().ok_or_else(no_sound)?;
        let sample_rate = parameters.sample_rate.filter(|&rate| rate > 0).ok_or_else(no_sound)?;
        let codec =
            symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default())?;
        Ok(Self { track: track.id, reader, codec, sample_rate })
    }

    /// The next few samples, of which there is at least one; `None` at the end.
    pub fn next_frames(&mut self) -> Result<Option<Vec<Frame>>, Error> {
        while let Some(packet) = self.reader.next_packet()? {
            if packet.track_id != self.track {
                continue;
            }
            let buffer = self.codec.decode(&packet)?;
            if buffer.is_empty() {
                continue;
            }

            let gains = channel_gains(buffer.spec().channels());
            let mut samples = Vec::<f32>::new();
            buffer.copy_to_vec_interleaved(&mut samples);
            let instants = samples.chunks(gains.len().max(1));
            return Ok(Some(instants.map(|channels| downmix(channels, &gains)).collect()));
        }
        Ok(None)
    }
}

/// One sample of each channel, as one for each ear.
fn downmix(channels: &[f32], gains: &[Frame]) -> Frame {
    let mut sum = Frame::ZERO;
    for (&sample, &gain) in channels.iter().zip(gains) {
        sum += gain * sample;
    }
    sum
}

/// How much of each channel goes to each ear.
fn channel_gains(channels: &Channels) -> Vec<Frame> {
    match (channels.count(), channels) {
        (1, _) => vec![Frame::from_mono(1.0)],
        (2, _) => vec![gain_at(Position::FRONT_LEFT), gain_at(Position::FRONT_RIGHT)],
        (_, Channels::Positioned(positions)) => positions.iter().map(gain_at).collect(),
        (count, _) => vec![Frame::from_mono((count as f32).sqrt().recip()); count],
    }
}

fn gain_at(position: Position) -> Frame {
    if position == Position::FRONT_LEFT {
        Frame::new(1.0, 0.0)
    } else if position == Position::FRONT_RIGHT {
        Frame::new(0.0, 1.0)
    } else if LEFT.contains(position) {
        Frame::new(FRAC_1_SQRT_2, 0.0)
    } else if RIGHT.contains(position) {
        Frame::new(0.0, FRAC_1_SQRT_2)
    } else {
        Frame::from_mono(FRAC_1_SQRT_2)
    }
}
