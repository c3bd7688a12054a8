//! What the match in a lobby is to be, and making its world.

use super::Host;
use super::rounds::NextWorld;
use crate::peer::{Channel, PeerId};
use crate::role::Context;
use crate::wire::ToGuest;
use crate::{EditAnswer, LobbyEdit, Offer, Phase, RoomOptions, check_mode, map_name};
use std::sync::Arc;
use tickwright_sim::{Content, MapChoice, Occupant, Setup, Tick};

/// Why the match cannot be changed as was asked.
#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error("the match can be changed only in its lobby, by its host or its leader")]
    NotAllowed,
    #[error("it is a saved match, which goes on as it was")]
    Saved,
    #[error("that map is not on offer")]
    MapNotOffered,
    #[error("the match needs {least} to {most} seats")]
    SeatCount { least: usize, most: u16 },
    #[error(transparent)]
    Mode(#[from] crate::Error),
    #[error(transparent)]
    Data(#[from] tickwright_sim::Error),
}

impl Host {
    /// The match as it stands. A bot that stands in for a person does not count.
    pub(super) fn choices(&self) -> RoomOptions {
        let info = &self.description.info;
        let bots = self.seats.iter().filter(|state| state.is_bot() && !state.claim.has_owner());
        let options = self.program.info().complete_options(&info.options);
        RoomOptions {
            map: info.map.clone(),
            variant: info.variant.clone(),
            options: options.unwrap_or_else(|_| info.options.clone()),
            seats: self.seats.len() as u16,
            bots: bots.count() as u16,
            skill: self.options.skill,
            mode: self.options.mode,
            mods: self
                .newest_content()
                .mods()
                .iter()
                .map(|manifest| manifest.name.clone())
                .collect(),
        }
    }

    /// Gives a host that lasts its offer, unless it has one.
    pub(super) fn make_offer(&mut self) {
        if self.options.lasts && self.options.offer.is_none() {
            let maps =
                self.options.map_library().names(&*self.program, self.newest_content().mods());
            self.options.offer =
                Some(Arc::new(Offer { maps, max_seats: self.program.info().max_seats }));
        }
    }

    /// Any guest may become the leader of a match whose host does not play.
    pub(super) fn send_offer(&self, context: &mut Context, peer: PeerId) {
        if let Some(offer) = &self.options.offer
            && self.own_seats.is_empty()
        {
            context.send(peer, Channel::Control, &ToGuest::Offer(offer.clone()));
        }
    }

    fn offers_map(&self, name: &String) -> bool {
        self.options.offer.as_ref().is_some_and(|offer| offer.maps.contains(name))
    }

    pub(super) fn edit_for_own_player(&mut self, context: &mut Context, edit: LobbyEdit) {
        let result = self.edit(context, edit.choices);
        self.rounds.own_edit_answer = Some(self.answer(edit.number, result));
    }

    /// A guest can choose only among the maps on offer, and so can never name a file.
    pub(super) fn edit_for_guest(&mut self, context: &mut Context, peer: PeerId, edit: LobbyEdit) {
        let LobbyEdit { number, choices } = edit;
        let result = if !self.lobby.is_led_from(&self.members[&peer].seats) {
            Err(EditError::NotAllowed)
        } else if choices.map != self.description.info.map
            && choices.map.as_ref().is_some_and(|map| !self.offers_map(map))
        {
            Err(EditError::MapNotOffered)
        } else {
            self.edit(context, choices)
        };

        let mut answer = self.answer(number, result);
        if let Some(reason) = &mut answer.refusal
            && let Some(Setup { map: MapChoice::File { path, .. }, .. }) = &self.options.setup
        {
            *reason = reason.replace(path, &map_name(path));
        }
        context.send(peer, Channel::Control, &ToGuest::EditAnswer(answer));
    }

    fn answer(&self, number: u32, result: Result<(), EditError>) -> EditAnswer {
        let refusal = result.err().map(|error| format!("The match is not changed: {error}"));
        EditAnswer { number, round: self.succession.term.round, refusal }
    }

    fn edit(&mut self, context: &mut Context, choices: RoomOptions) -> Result<(), EditError> {
        let Some(offer) = &self.options.offer else { return Err(EditError::NotAllowed) };
        if self.phase != Phase::Lobby {
            return Err(EditError::NotAllowed);
        }
        if self.tick() > Tick(0) {
            return Err(EditError::Saved);
        }
        let least = self.seats.iter().filter(|state| state.has_person()).count().max(1);
        let most = offer.max_seats.max(self.seats.len() as u16);
        if usize::from(choices.seats) < least || choices.seats > most {
            return Err(EditError::SeatCount { least, most });
        }
        check_mode(&*self.program, choices.mode, self.options.online)?;

        let current = self.choices();
        let choices = RoomOptions { mods: current.mods.clone(), ..choices };
        if choices != current {
            let next = self.prepare(choices)?;
            self.begin_round(context, next);
        }
        Ok(())
    }

    /// The same match again. One that came from a save may have had a map or an option that is not
    /// here, and then the game's usual match takes its place.
    pub(super) fn prepare_rematch(&self, context: &mut Context) -> Result<NextWorld, crate::Error> {
        let choices = self.choices();
        self.prepare(choices.clone()).or_else(|error| {
            context.warn(format!("That match cannot be set up again: {error}"));
            let usual =
                RoomOptions { map: None, variant: None, options: Default::default(), ..choices };
            Ok(self.prepare(usual)?)
        })
    }

    fn prepare(&self, mut choices: RoomOptions) -> Result<NextWorld, tickwright_sim::Error> {
        let (content, setup) = self.content_for(&choices)?;
        if let Some(Setup { map: MapChoice::File { path, .. }, .. }) = &setup {
            choices.map = Some(map_name(path));
        }
        let seats = vec![Occupant::Empty; choices.seats.into()];
        let world = self.program.start(&content, self.next_seed(), seats)?;
        Ok(NextWorld { world, choices, setup })
    }

    /// The game data of the first level, which is loaded only if it is not at hand.
    fn content_for(
        &self,
        choices: &RoomOptions,
    ) -> Result<(Content, Option<Setup>), tickwright_sim::Error> {
        let current = self.choices();
        let is_same_map = choices.map == current.map;
        let is_same_data = is_same_map
            && choices.variant == current.variant
            && choices.options == current.options
            && choices.seats == current.seats;
        if is_same_data && self.timeline.world().level().number == 0 {
            return Ok((self.newest_content().clone(), self.options.setup.clone()));
        }

        let library = self.options.map_library();
        let map = match (&self.options.setup, &choices.map) {
            (Some(setup), _) if is_same_map => setup.map.clone(),
            (_, None) => MapChoice::Any,
            // It comes from a save or another host, which has no say in what files are read.
            (None, Some(name)) if is_same_map => MapChoice::Named(name.clone()),
            (_, Some(name)) if self.offers_map(name) => MapChoice::Named(name.clone()),
            (_, Some(name)) => library.find(name)?,
        };
        let setup = self.program.info().setup(
            map,
            choices.seats,
            choices.variant.as_deref(),
            &choices.options,
        )?;
        let content = library.load(&*self.program, &setup, self.newest_content().mods())?;
        Ok((content, Some(setup)))
    }
}
