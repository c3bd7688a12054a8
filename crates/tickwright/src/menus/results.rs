//! How a match has ended: the verdict at the top, a table at the bottom, and the match in between.

use super::chat;
use crate::session::text::{clock, map_title, title_case};
use crate::session::{MatchResults, ResultRow, Session, Verdict, widgets};
use crate::{Color, Theme};
use egui::{Align2, Area, Color32, FontId, Frame, Id, Rect, RichText, Sense, Ui, vec2};
use std::time::Duration;

/// How long a line of the match's log stays up.
const LOG_LIFETIME: Duration = Duration::from_secs(20);
const MARGIN: f32 = 12.0;
const PADDING: f32 = 14.0;
const ROW_HEIGHT: f32 = 28.0;
/// The table scrolls beyond this many rows.
const VISIBLE_ROWS: f32 = 4.5;
const NAME_WIDTH: f32 = 250.0;
const COLUMN_WIDTH: f32 = 110.0;
/// Where a column would be narrower, each row has its figures in a second line.
const NARROWEST_COLUMN: f32 = 72.0;
const NARROWEST_TABLE: f32 = 520.0;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let results = session.results();
    if results.verdict == Verdict::NotBegun {
        return widgets::panel(ui, &results.headline(), 440.0, |ui| {
            show_footer(ui, session, &results)
        });
    }
    show_headline(ui, session, &results);

    let labels = column_labels(&results.rows);
    let room = ui.ctx().content_rect().width() - 2.0 * (MARGIN + PADDING);
    let width = (NAME_WIDTH + COLUMN_WIDTH * labels.len() as f32).max(NARROWEST_TABLE).min(room);
    let area = Area::new(Id::unique("results")).anchor(Align2::CENTER_BOTTOM, [0.0, -MARGIN]);
    area.show(ui.ctx(), |ui| {
        let glass = ui.visuals().window_fill.gamma_multiply(0.88);
        Frame::window(ui.style()).fill(glass).inner_margin(PADDING).show(ui, |ui| {
            ui.set_width(width);
            show_table(ui, &results, &labels, session.about().theme);
            show_footer(ui, session, &results);
        });
    });
}

fn show_headline(ui: &Ui, session: &Session, results: &MatchResults) {
    let is_phone = widgets::is_phone(ui.ctx());
    let is_loss = matches!(results.verdict, Verdict::Defeat | Verdict::GameOver);
    let color = if is_loss { ui.visuals().error_fg_color } else { widgets::accent(ui) };
    let headline = RichText::new(results.headline()).color(color);
    let mut details = clock(results.length);
    if results.map.is_some() {
        details = format!("{} · {details}", map_title(results.map.as_deref()));
    }

    let area = Area::new(Id::unique("verdict")).anchor(Align2::CENTER_TOP, [0.0, MARGIN]);
    area.interactable(false).show(ui.ctx(), |ui| {
        let glass = ui.visuals().window_fill.gamma_multiply(0.88);
        let frame = Frame::window(ui.style()).fill(glass).inner_margin(vec2(26.0, 6.0));
        frame.show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().item_spacing = vec2(18.0, 0.0);
            if is_phone {
                ui.label(headline.font(widgets::bold(26.0)));
                return;
            }
            ui.horizontal(|ui| {
                ui.label(headline.font(widgets::bold(46.0)));
                ui.label(RichText::new(details).size(19.0));
            });
        });
    });

    let log = Area::new(Id::unique("last words")).anchor(Align2::LEFT_TOP, [MARGIN, 100.0]);
    log.interactable(false).show(ui.ctx(), |ui| {
        ui.set_width(360.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        chat::show_log_over_match(ui, session, LOG_LIFETIME);
    });
}

/// Each label that any row has, in the game's order.
fn column_labels(rows: &[ResultRow]) -> Vec<String> {
    let mut labels = Vec::new();
    for row in rows {
        for (label, _) in cells(row) {
            if !labels.contains(&label) {
                labels.push(label);
            }
        }
    }
    labels
}

/// A row's labels and values.
fn cells(row: &ResultRow) -> Vec<(String, String)> {
    let mut cells = Vec::new();
    if let Some(score) = row.score {
        cells.push(("Score".into(), score.to_string()));
    }
    for figure in &row.figures {
        cells.push((figure.label.to_string(), figure.to_string()));
    }
    cells
}

fn show_table(ui: &mut Ui, results: &MatchResults, labels: &[String], theme: Theme) {
    let room = ui.available_width() - NAME_WIDTH.min(0.35 * ui.available_width());
    let column_width = (room / labels.len().max(1) as f32).min(COLUMN_WIDTH);
    let has_columns = column_width >= NARROWEST_COLUMN;
    let has_teams = results.rows.windows(2).any(|pair| pair[0].team != pair[1].team);
    let is_low = ui.ctx().content_rect().height() < 500.0;
    let height = (ROW_HEIGHT + 2.0) * if is_low { 2.5 } else { VISIBLE_ROWS };

    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        if has_columns && !labels.is_empty() {
            let (_, header) = ui.allocate_space(vec2(ui.available_width(), 18.0));
            let weak = ui.visuals().weak_text_color();
            paint_columns(ui, header, column_width, labels, FontId::proportional(14.0), weak);
        }
        let list = widgets::scroll_area(if has_columns { height } else { 1.7 * height });
        list.show(ui, |ui| {
            for row in &results.rows {
                // Where all are one team, the colour tells the seats apart.
                let side = if has_teams { row.team.saturating_sub(1) } else { row.seat.0 };
                show_row(
                    ui,
                    row,
                    has_teams,
                    theme.side(side),
                    labels,
                    has_columns.then_some(column_width),
                );
            }
        });
    });

    let has_figures = results.rows.iter().any(|row| !row.figures.is_empty());
    if !has_figures && !results.stats.is_empty() {
        let stats: Vec<String> = results
            .stats
            .iter()
            .map(|(name, value)| format!("{} {value}", title_case(name)))
            .collect();
        ui.label(RichText::new(stats.join(" · ")).small().weak());
    }
}

fn show_row(
    ui: &mut Ui,
    row: &ResultRow,
    has_teams: bool,
    side_color: Color,
    labels: &[String],
    column_width: Option<f32>,
) {
    let height = if column_width.is_some() { ROW_HEIGHT } else { ROW_HEIGHT + 20.0 };
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let strength = if row.local_player.is_some() { 0.12 } else { 0.04 };
    ui.painter().rect_filled(rect, 6.0, ui.visuals().text_color().gamma_multiply(strength));
    let color =
        if has_teams && row.has_won { widgets::accent(ui) } else { ui.visuals().text_color() };
    let line = rect.with_max_y(rect.top() + ROW_HEIGHT);
    let cells = cells(row);

    let figures_width = column_width.map_or(0.0, |width| width * labels.len() as f32);
    let Color([red, green, blue, _]) = side_color;
    let dot = line.left_center() + vec2(15.0, 0.0);
    ui.painter().circle_filled(dot, 5.0, Color32::from_rgb(red, green, blue));
    paint_name(ui, line.with_max_x(line.right() - figures_width - 10.0), row, has_teams, color);
    if let Some(column_width) = column_width {
        let mut values = Vec::new();
        for label in labels {
            let cell = cells.iter().find(|(own, _)| own == label);
            values.push(cell.map_or(String::new(), |(_, value)| value.clone()));
        }
        paint_columns(ui, line, column_width, &values, widgets::bold(17.0), color);
    } else {
        let words: Vec<String> =
            cells.iter().map(|(label, value)| format!("{label} {value}")).collect();
        let area = rect.with_min_y(line.bottom() - 4.0).shrink2(vec2(10.0, 0.0));
        let font = FontId::proportional(12.0);
        widgets::paint_line(ui, area, Align2::LEFT_CENTER, &words.join(" · "), font, color);
    }
}

fn paint_name(ui: &Ui, area: Rect, row: &ResultRow, has_teams: bool, color: Color32) {
    let name = row.occupant.to_string();
    let area = area.with_min_x(area.left() + 28.0);
    let font = widgets::bold(17.0);
    let painted = widgets::paint_line(ui, area, Align2::LEFT_CENTER, &name, font, color);
    let rest = area.with_min_x(painted.right() + 10.0);
    if has_teams && row.has_won && rest.width() > 50.0 {
        let font = FontId::proportional(14.0);
        widgets::paint_line(ui, rest, Align2::LEFT_CENTER, "won", font, color);
    }
}

/// Writes one text in each column. They end at the right of `line`.
fn paint_columns(ui: &Ui, line: Rect, width: f32, texts: &[String], font: FontId, color: Color32) {
    let mut right = line.right() - 10.0;
    for text in texts.iter().rev() {
        let cell = line.with_min_x(right - width + 4.0).with_max_x(right);
        widgets::paint_line(ui, cell, Align2::RIGHT_CENTER, text, font.clone(), color);
        right -= width;
    }
}

fn show_footer(ui: &mut Ui, session: &mut Session, results: &MatchResults) {
    for failure in &results.failures {
        widgets::error_label(ui, failure);
    }
    widgets::status_label(ui, session.message());
    ui.add_space(2.0);
    if !results.can_play_again {
        if widgets::default_button(ui, "Main menu") {
            session.leave();
        }
        return;
    }
    ui.columns(3, |columns| {
        if widgets::default_button(&mut columns[0], "Play again") {
            session.play_again();
        }
        if widgets::button(&mut columns[1], "Lobby").clicked() {
            session.return_to_lobby();
        }
        if widgets::button(&mut columns[2], "Main menu").clicked() {
            session.leave();
        }
    });
}
