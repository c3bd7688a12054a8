//! A game with maps, an option and a profile, which the first to jump wins.

use serde::{Deserialize, Serialize};
use tickwright_sim::{
    Actions, Canvas, Color, Error, Figure, Files, Game, GameData, MapChoice, MatchOption, Orders,
    Profile, Rules, Seat, SeatResult, Setup, Vec2, View, World,
};

#[derive(Default)]
pub struct Sprint;

/// What its game data was loaded with.
#[derive(Clone, Serialize, Deserialize)]
pub struct Course {
    pub map: String,
    pub wind: String,
}

impl GameData for Course {
    fn load(_: &dyn Files, setup: &Setup) -> Result<Self, Error> {
        let map = if let MapChoice::Named(name) = &setup.map { name } else { "usual" };
        if map == "beach" && setup.seats > 2 {
            return Err(Error::Data("the beach has room for two".into()));
        }
        Ok(Self { map: map.into(), wind: setup.option("wind").into() })
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Career {
    pub wins: u32,
    pub shoes: u8,
}

impl Profile for Career {
    type Loadout = u8;

    fn loadout(&self) -> u8 {
        self.shoes
    }

    fn after_match(&mut self, _: &World, result: &SeatResult) {
        self.wins += u32::from(result.has_won);
    }
}

impl Game for Sprint {
    const NAME: &str = "sprint";
    const ACTIONS: &[(&str, &str)] = &[("jump", "KeyJ")];
    const OPTIONS: &[MatchOption] = &[MatchOption::new("wind", "Wind", &["calm", "gale"])];
    type Input = bool;
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.data::<Course>().profile::<Career>().system(|step| {
            if let Some(seat) = step.seats().find(|&seat| step.input(seat)) {
                step.finish(Some(Self::team(step, seat)));
            }
        });
    }

    /// Odd seats play against even ones.
    fn team(_: &World, seat: Seat) -> u16 {
        seat.0 % 2 + 1
    }

    fn figures(_: &World, seat: Seat) -> Vec<Figure> {
        vec![Figure::new("Effort", 70 + seat.0).unit("%")]
    }

    fn control(&mut self, _: &View, actions: &Actions, orders: &mut Orders<Self>) {
        orders.input = actions.held("jump");
    }

    fn draw(&mut self, view: &View, canvas: &mut Canvas) {
        let text = format!("{} for {:?}", view.data::<Course>().map, view.seat.map(|seat| seat.0));
        canvas.text(text, Vec2::ZERO, 20.0, Color::WHITE);
    }

    fn files() -> Vec<(&'static str, &'static [u8])> {
        vec![("maps/beach.json", b"{}"), ("maps/cliff.json", b"{}"), ("maps/dunes.json", b"{}")]
    }
}
