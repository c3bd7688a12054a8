//! Which world is shown, through which seats, and what the game is told of it.

use super::presenters::Stage;
use super::seat_filter::SeatFilter;
use super::{LiveMatch, live_cues};
use crate::client::input::Labels;
use crate::client::match_thread::RenderState;
use tickwright_net::{Notice, Phase, PresentedCue, Status};
use tickwright_runtime::Summary;
use tickwright_sim::{
    Camera, Error, Occupant, Presenter, Program, Screen, Seat, TICK_SECONDS, Vec2, View, World,
};

/// The match that is in sight.
struct Shown<'a> {
    previous: &'a World,
    newest: &'a World,
    cues: &'a [PresentedCue],
    status: &'a Status,
    round: u32,
}

impl<'a> Shown<'a> {
    /// It takes the fields of a [`LiveMatch`] one by one, so that the others stay free to change.
    fn of(
        state: &'a RenderState,
        ended: &'a EndedMatch,
        filter: Option<&'a SeatFilter>,
    ) -> Option<Self> {
        if let Some(summary) = ended.in_sight() {
            let world = summary.view.as_ref().or(summary.world.as_ref())?;
            let Summary { cues, status, .. } = summary;
            return Some(Self {
                previous: world,
                newest: world,
                cues,
                status,
                round: status.round,
            });
        }
        let (worlds, cues) = match filter {
            Some(filter) => (&filter.worlds, &filter.cues),
            None => (state.worlds.as_ref()?, &state.cues),
        };
        Some(Self {
            previous: &worlds.previous,
            newest: &worlds.newest,
            cues,
            status: &state.status,
            round: worlds.round,
        })
    }
}

/// The last match that has ended while its session went on.
#[derive(Default)]
pub struct EndedMatch {
    pub summary: Option<Summary>,
    pub is_in_sight: bool,
}

impl EndedMatch {
    fn in_sight(&self) -> Option<&Summary> {
        if self.is_in_sight { self.summary.as_ref() } else { None }
    }
}

impl LiveMatch {
    fn shown(&self) -> Option<Shown<'_>> {
        Shown::of(&self.state, &self.ended, self.filter.as_ref())
    }

    /// The newest world that is shown, which may be a prediction, or the end of the last match.
    pub fn world(&self) -> Option<&World> {
        Some(self.shown()?.newest)
    }

    /// The session's own world, also while an ended match is in sight.
    pub fn lobby_world(&self) -> Option<&World> {
        self.state.worlds.as_ref().map(|worlds| &worlds.newest)
    }

    /// The last match of a session that lasts, from its end until it is dismissed or the next begins.
    pub fn ended(&self) -> Option<&Summary> {
        self.ended.in_sight()
    }

    /// Goes on from the match that has ended to the session's own world.
    pub fn dismiss_ended(&mut self) {
        self.ended.is_in_sight = false;
        self.follow_shown();
    }

    /// The seats of this machine's players in the match that is shown.
    pub fn seats(&self) -> &[Seat] {
        &self.ended().map_or(self.status(), |summary| &summary.status).seats
    }

    /// Into how many views the screen is split.
    pub fn view_count(&self) -> usize {
        let has_begun = self.ended().is_some() || self.status().phase >= Phase::Playing;
        let is_split = self.program.info().screen == Screen::Split;
        if has_begun && is_split && self.world().is_some() { self.seats().len().max(1) } else { 1 }
    }

    /// Whether a seat's view can be taken: by whoever has none, as in a replay.
    pub fn can_watch(&self) -> bool {
        self.world().is_some() && self.seats().is_empty()
    }

    /// The seat whose view a spectator has taken.
    pub fn watched(&self) -> Option<Seat> {
        let seat = self.watched?;
        let exists = seat.index() < self.lobby_world()?.seats().len();
        (exists && self.seats().is_empty()).then_some(seat)
    }

    /// Takes the view of `seat`, or with `None` a spectator's again.
    pub fn watch(&mut self, seat: Option<Seat>) {
        self.watched = seat;
        self.filter_for_watched_seat();
        self.follow_shown();
    }

    pub(super) fn filter_for_watched_seat(&mut self) {
        let earlier = self.filter.take();
        let Some(seat) = self.watched() else { return };
        let Some(worlds) = &self.state.worlds else { return };
        if !SeatFilter::is_needed(&*self.program, &worlds.newest) {
            return;
        }
        match SeatFilter::new(&*self.program, worlds, &self.state.cues, seat, earlier.as_ref()) {
            Ok(filter) => self.filter = Some(filter),
            Err(error) => {
                self.watched = None;
                self.add_to_log(Notice::Warning(format!("That seat cannot be watched: {error}")));
            }
        }
    }

    /// Brings the game's values and the cues in line with the world that is shown.
    pub(super) fn follow_shown(&mut self) {
        let Some(shown) = Shown::of(&self.state, &self.ended, self.filter.as_ref()) else { return };
        self.presenters.follow(Stage::of(shown.newest, shown.round));
        if self.shown_round != shown.round {
            self.shown_round = shown.round;
            self.seconds_since_end = 0.0;
            self.cue_id_offset = self.newest_cue_id;
        }

        let ticks_later = self.blend + self.seconds_since_end / TICK_SECONDS;
        self.cues.clear();
        for mut cue in live_cues(shown.cues, shown.newest.tick(), ticks_later) {
            cue.id += self.cue_id_offset;
            self.newest_cue_id = self.newest_cue_id.max(cue.id);
            self.cues.push(cue);
        }
    }

    /// [`view_of`](Self::view_of) the first player.
    pub fn view<'a>(
        &'a mut self,
        viewport: Vec2,
        labels: &'a [Labels],
    ) -> Option<(View<'a>, &'a mut dyn Presenter)> {
        self.view_of(0, viewport, labels)
    }

    /// What the game is given for one local player in the present frame, and its code that takes it.
    /// `labels` are each player's. `None` until there is a world.
    pub fn view_of<'a>(
        &'a mut self,
        player: usize,
        viewport: Vec2,
        labels: &'a [Labels],
    ) -> Option<(View<'a>, &'a mut dyn Presenter)> {
        let watched = self.watched();
        let shown = Shown::of(&self.state, &self.ended, self.filter.as_ref())?;
        let index = if self.program.info().screen == Screen::Split { player } else { 0 };
        let own = self.presenters.get(index, &self.program);

        let mut view = View::new(shown.newest, viewport);
        view.before = shown.previous;
        view.blend = self.blend;
        view.elapsed = self.seconds_since_last_frame;
        view.seat = shown.status.seats.get(player).copied().or(watched);
        view.local_seats = &shown.status.seats;
        view.is_watching = watched.is_some();
        view.cues = &self.cues;
        view.labels = labels.get(player).map_or(&[], Vec::as_slice);
        view.local_labels = labels;
        view.unknown_labels = Some(&self.unknown_labels);
        view.inherited_camera = own.inherited_camera();
        Some((view, &mut *own.presenter))
    }

    /// A spectator's view of the lobby's world, and a value of the game's that shows nothing else.
    pub fn preview(&mut self, viewport: Vec2) -> Option<(View<'_>, &mut dyn Presenter)> {
        let worlds = self.state.worlds.as_ref()?;
        self.preview_world.take_if(|(round, _)| *round != worlds.round);
        let (_, world) = self.preview_world.get_or_insert_with(|| {
            let world = first_sight(&*self.program, &worlds.newest);
            (worlds.round, world.unwrap_or_else(|_| worlds.newest.clone()))
        });
        world.show_occupants(&self.state.status.roster);
        self.preview.follow(Stage::of(world, worlds.round));
        let own = self.preview.get(0, &self.program);
        Some((View::new(world, viewport), &mut *own.presenter))
    }

    /// Notes where one view has just looked, for any code that is swapped in later.
    pub fn remember_camera(&mut self, view: usize, camera: Camera) {
        self.presenters.get(view, &self.program).remember_camera(camera);
    }
}

/// What a spectator sees of `world`. A snapshot client is sent no entities before the first tick,
/// but has the game data.
fn first_sight(program: &dyn Program, world: &World) -> Result<World, Error> {
    if !world.is_partial() || world.tick().0 > 0 {
        return Ok(world.clone());
    }
    let started = program.start(world.content(), 0, vec![Occupant::Empty; world.seats().len()])?;
    let replication = program.replication();
    if !replication.keeps_secrets() {
        return Ok(started);
    }
    replication.view(&started, &[], &replication.interest(&started, &[])?)
}
