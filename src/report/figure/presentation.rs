//! A figure in its document: fitted to its room, with its caption, as a fragment or a whole file.

use super::canvas::{Canvas, PAGE_WIDTH, Space};
use super::{svg, tikz, typst};
use crate::fault::Result;
use crate::report::measure::caption_height;
use crate::report::prose::{Markup, Prose};
use crate::report::room::{Room, SMALLEST_TYPE, too_tall, too_wide};
use crate::report::typeset::{Host, latex_caption, with_larger_powers};

/// The formats that are drawn on a canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Drawing {
    Svg,
    #[value(alias = "tex")]
    Tikz,
    /// Typst
    #[value(name = "typ", alias = "typst")]
    Typst,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Caption {
    None,
    /// The figure's own description.
    Ours,
    Theirs(Prose),
}

impl Caption {
    pub(super) fn words<'a>(&'a self, description: &'a Prose) -> Option<&'a Prose> {
        match self {
            Self::None => None,
            Self::Ours => Some(description),
            Self::Theirs(words) => Some(words),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Presentation {
    pub(crate) format: Drawing,
    pub(crate) standalone: bool,
    pub(crate) caption: Caption,
    pub(crate) label: Option<String>,
    /// Whether the document numbers the figure and sets its caption. If not, the caption is part of the picture.
    pub(crate) is_float: bool,
    /// Whether it is shown a canvas at a time, on slides.
    pub(crate) has_overlays: bool,
    pub(crate) room: Room,
}

impl Presentation {
    /// `draw` lays the figure out in a space, as one canvas or as one for each overlay.
    pub(crate) fn write(&self, draw: impl Fn(Space) -> Result<Vec<Canvas>>) -> Result<String> {
        let canvases = self.fitted(draw)?;
        let Some(first) = canvases.first() else { return Ok(String::new()) };
        Ok(match self.format {
            Drawing::Svg => first.svg(self.room.is_given()),
            Drawing::Tikz => self.latex(first, tikz::picture(&canvases)?),
            Drawing::Typst => self.typst(first, &canvases),
        })
    }

    fn fitted(&self, draw: impl Fn(Space) -> Result<Vec<Canvas>>) -> Result<Vec<Canvas>> {
        let factor = self.room.font_size.map_or(1.0, |size| size / SMALLEST_TYPE);
        let margins = if self.format == Drawing::Svg && self.room.is_given() { 2.0 * svg::MARGIN } else { 0.0 };
        let width = self.room.width.map_or(PAGE_WIDTH, |width| width - margins) / factor;
        let mut space = Space { width, height: f32::INFINITY };
        let mut canvases = draw(space)?;
        let Some(description) = canvases.first().map(|canvas| canvas.description.clone()) else { return Ok(canvases) };
        let markup = if self.format == Drawing::Typst { Markup::Typst } else { Markup::Latex };
        let caption = self.caption.words(&description);
        let outside =
            margins + caption.filter(|_| self.is_float).map_or(0.0, |it| caption_height(it, width * factor, markup));
        let inside = caption.filter(|_| !self.is_float);
        if let Some(height) = self.room.height {
            let mut alone = Canvas::new(description.clone());
            inside.iter().for_each(|caption| alone.add_caption(caption, width));
            space.height = (height - outside) / factor - alone.height;
            canvases = draw(space)?;
        }
        for canvas in &mut canvases {
            if let Some(caption) = inside {
                let is_limited = self.room.height.is_some();
                canvas.width = canvas.width.max(width.min(PAGE_WIDTH * 0.6));
                canvas.add_caption(caption, if is_limited { width } else { canvas.width });
            }
            canvas.enlarge(factor);
            self.require_room(canvas.width + margins, canvas.height + outside)?;
        }
        Ok(canvases)
    }

    fn require_room(&self, width: f32, height: f32) -> Result<()> {
        const ROUNDING: f32 = 0.01;
        let smaller_type = if self.room.font_size.is_some() { ", give a smaller --font-size" } else { "" };
        let caption = if self.caption == Caption::None { "" } else { ", leave out its caption with --no-caption" };
        let otherwise = format!("otherwise show less{smaller_type}{caption}");
        if self.room.width.is_some_and(|room| width > room + ROUNDING) {
            return Err(too_wide("the figure", width, &otherwise));
        }
        if self.room.height.is_some_and(|room| height > room + ROUNDING) {
            return Err(too_tall("the figure", height, &otherwise));
        }
        Ok(())
    }

    fn host(&self) -> Host {
        Host::new(self.standalone, self.has_overlays)
    }

    /// Whether the document is a page of the figure's size.
    fn is_cropped(&self) -> bool {
        self.host() == Host::Article && !self.is_float
    }

    fn latex(&self, canvas: &Canvas, mut picture: String) -> String {
        if self.room.needs_larger_powers() {
            picture = with_larger_powers(&picture);
        }
        if self.is_cropped() {
            let (width, height) = (canvas.width.ceil() + 9.0, canvas.height.ceil().max(10.0) + 9.0);
            return format!(
                "\\documentclass{{article}}\n\
                 \\usepackage[paperwidth={width}pt,paperheight={height}pt,margin=4pt]{{geometry}}\n\
                 \\usepackage{{tikz}}\n\\pagestyle{{empty}}\n\\begin{{document}}\n{picture}\\end{{document}}\n"
            );
        }
        if self.is_float {
            let caption = self.caption.words(&canvas.description);
            let caption = caption.map(|words| latex_caption(Some(words), self.label.as_deref()) + "\n");
            picture = format!(
                "\\begin{{figure}}[htbp]\n\\centering\n{picture}{}\\end{{figure}}\n",
                caption.unwrap_or_default()
            );
        } else if self.has_overlays {
            // Beamer would take an opening brace for the start of a title.
            picture = format!("\\begingroup\\centering\n{picture}\\par\\endgroup\n");
        }
        format!("{}{picture}{}", self.host().latex_opening("tikz", self.room), self.host().latex_closing())
    }

    fn typst(&self, first: &Canvas, canvases: &[Canvas]) -> String {
        let pictures: Vec<String> = canvases.iter().map(typst::picture).collect();
        let body = if self.is_float {
            let caption = self.caption.words(&first.description).map(|words| words.render(Markup::Typst));
            let caption = caption.map(|caption| format!(", caption: [{caption}]")).unwrap_or_default();
            let label = self.label.as_ref().map(|label| format!(" <{label}>")).unwrap_or_default();
            format!("#figure(kind: image{caption})[\n{}]{label}\n", pictures.concat())
        } else if self.has_overlays {
            format!("#[\n#set align(center)\n{}]\n", pictures.join("#pagebreak()\n"))
        } else {
            pictures.concat()
        };
        if self.is_cropped() {
            return format!("#set page(width: auto, height: auto, margin: 4pt)\n{body}");
        }
        self.host().typst_opening(self.room) + &body
    }
}
