//! The two encodings of inputs, commands and loadouts: postcard in a match, and CBOR in a file, which
//! another version of the game can still read.

use crate::state::{LegacyNames, Part, UnreadField, from_older_cbor, to_cbor};
use crate::{DecodeError, Frame, Game, LostOrders, Payload, Plain, Seat, orders};

/// Gives an order in the other encoding, or `None` if it does not decode.
type Convert = fn(&[u8]) -> Option<Payload>;

/// Converts one type of order.
#[derive(Clone)]
pub(crate) struct OrderCodec {
    part: Part,
    to_file: Convert,
    from_file: Convert,
    unread_fields: fn(&[u8]) -> Result<Vec<UnreadField>, DecodeError>,
}

impl OrderCodec {
    pub fn of<T: Plain>(part: Part) -> Self {
        Self {
            part,
            to_file: |bytes| Some(to_cbor(&postcard::from_bytes::<T>(bytes).ok()?).into()),
            from_file: |bytes| Some(orders::encode(&from_older_cbor::<T>(bytes).ok()?.0)),
            unread_fields: |bytes| Ok(from_older_cbor::<T>(bytes)?.1),
        }
    }

    /// Why a stored order is not read whole, if it is not.
    fn reason_lost(&self, bytes: &[u8], legacy: &LegacyNames) -> Option<String> {
        match (self.unread_fields)(bytes) {
            Ok(fields) => legacy.unread_fields(&self.part, fields).first().map(ToString::to_string),
            Err(error) => Some(error.to_string()),
        }
    }
}

/// Converts the orders of a game's frames.
pub(super) struct FrameCodec {
    inputs: OrderCodec,
    commands: OrderCodec,
    /// `None` in a game that has no profile.
    loadouts: Option<OrderCodec>,
}

impl FrameCodec {
    pub fn of<G: Game>(loadouts: Option<OrderCodec>) -> Self {
        Self {
            inputs: OrderCodec::of::<G::Input>(Part::Input),
            commands: OrderCodec::of::<G::Command>(Part::Command),
            loadouts,
        }
    }

    pub fn encode_for_file(&self, frame: &Frame) -> Frame {
        self.convert(frame, |codec| codec.to_file)
    }

    pub fn decode_from_file(&self, frame: &Frame) -> Frame {
        self.convert(frame, |codec| codec.from_file)
    }

    /// Adds to `lost` the orders of a stored frame that the game does not read whole. A loadout
    /// counts as an input.
    pub fn count_lost(&self, frame: &Frame, legacy: &LegacyNames, lost: &mut LostOrders) {
        let mut count = |codec: &OrderCodec, orders: &[(Seat, Payload)]| {
            let mut count = 0;
            for reason in orders.iter().filter_map(|(_, bytes)| codec.reason_lost(bytes, legacy)) {
                count += 1;
                lost.first.get_or_insert(reason);
            }
            count
        };
        lost.inputs += count(&self.inputs, &frame.inputs);
        lost.commands += count(&self.commands, &frame.commands);
        if let Some(codec) = &self.loadouts {
            lost.inputs += count(codec, &frame.loadouts);
        }
    }

    fn convert(&self, frame: &Frame, direction: fn(&OrderCodec) -> Convert) -> Frame {
        let loadouts = match &self.loadouts {
            Some(codec) => convert_all(&frame.loadouts, direction(codec)),
            None => Vec::new(),
        };
        Frame {
            level: frame.level.clone(),
            reload: frame.reload.clone(),
            console: frame.console.clone(),
            seats: frame.seats.clone(),
            loadouts,
            inputs: convert_all(&frame.inputs, direction(&self.inputs)),
            commands: convert_all(&frame.commands, direction(&self.commands)),
        }
    }
}

/// Drops those that do not decode.
fn convert_all(orders: &[(Seat, Payload)], convert: Convert) -> Vec<(Seat, Payload)> {
    orders.iter().filter_map(|(seat, bytes)| Some((*seat, convert(bytes)?))).collect()
}
