//! The two encodings of inputs and commands: postcard in a match, and CBOR in a file, which another
//! version of the game can still read.

use crate::state::{LegacyNames, Part, from_older_cbor, to_cbor};
use crate::{Frame, Game, LostOrders, Payload, Plain, Seat, orders};

/// Gives an input or a command in the other encoding, or `None` if it does not decode.
type Convert = fn(&[u8]) -> Option<Payload>;

pub(super) fn frame_to_file<G: Game>(frame: &Frame) -> Frame {
    convert_frame(frame, postcard_to_cbor::<G::Input>, postcard_to_cbor::<G::Command>)
}

pub(super) fn frame_from_file<G: Game>(frame: &Frame) -> Frame {
    convert_frame(frame, cbor_to_postcard::<G::Input>, cbor_to_postcard::<G::Command>)
}

/// Adds to `lost` the orders of a stored frame that `G` does not read whole.
pub(super) fn count_lost<G: Game>(frame: &Frame, legacy: &LegacyNames, lost: &mut LostOrders) {
    for (_, bytes) in &frame.inputs {
        if let Some(reason) = reason_lost::<G::Input>(bytes, Part::Input, legacy) {
            lost.inputs += 1;
            lost.first.get_or_insert(reason);
        }
    }
    for (_, bytes) in &frame.commands {
        if let Some(reason) = reason_lost::<G::Command>(bytes, Part::Command, legacy) {
            lost.commands += 1;
            lost.first.get_or_insert(reason);
        }
    }
}

fn convert_frame(frame: &Frame, convert_input: Convert, convert_command: Convert) -> Frame {
    Frame {
        reload: frame.reload.clone(),
        console: frame.console.clone(),
        seats: frame.seats.clone(),
        inputs: convert_all(&frame.inputs, convert_input),
        commands: convert_all(&frame.commands, convert_command),
    }
}

/// Drops those that do not decode.
fn convert_all(orders: &[(Seat, Payload)], convert: Convert) -> Vec<(Seat, Payload)> {
    orders.iter().filter_map(|(seat, bytes)| Some((*seat, convert(bytes)?))).collect()
}

fn postcard_to_cbor<T: Plain>(bytes: &[u8]) -> Option<Payload> {
    let order: T = postcard::from_bytes(bytes).ok()?;
    Some(to_cbor(&order).into())
}

fn cbor_to_postcard<T: Plain>(bytes: &[u8]) -> Option<Payload> {
    let (order, _unread) = from_older_cbor::<T>(bytes).ok()?;
    Some(orders::encode(&order))
}

/// Why a stored input or command is not read whole, if it is not.
fn reason_lost<T: Plain>(bytes: &[u8], part: Part, legacy: &LegacyNames) -> Option<String> {
    match from_older_cbor::<T>(bytes) {
        Ok((_, fields)) => legacy.unread_fields(&part, fields).first().map(ToString::to_string),
        Err(error) => Some(error.to_string()),
    }
}
