//! The plots of the page. Each says how its axes were drawn, so that the script can find the marks.

use serde_json::json;

use super::hidden_unless;
use crate::fault::Result;
use crate::report::Coverage;
use crate::report::figure::Space;
use crate::report::plot::{self, Axis, Plot};
use crate::report::prose::Markup;

/// A plot for each height, and the selector that chooses among them.
pub(super) fn tracks(coverage: &Coverage) -> Result<String> {
    let (heights, first) = (2..=coverage.extent().0, plot::default_height(coverage));
    let option = |height: u32| format!("<option{}>{height}</option>", if height == first { " selected" } else { "" });
    let options: String = heights.clone().map(option).collect();
    let mut html = format!(
        "<p><label>Tracks of height <select id=\"tracks\" autocomplete=\"off\">{options}</select></label></p>\n"
    );
    for height in heights {
        let attributes = format!(" data-height=\"{height}\"{}", hidden_unless(height == first));
        html += &figure(&plot::tracks(coverage, height, Space::default())?, "tracks", &attributes);
    }
    Ok(html)
}

pub(super) fn figure(Plot { canvas, frame, .. }: &Plot, kind: &str, attributes: &str) -> String {
    let axis = |axis: Axis| json!({"ends": axis.ends, "length": axis.length, "isLogarithmic": axis.is_logarithmic});
    let frame = json!({"corner": frame.corner, "x": axis(frame.x), "y": axis(frame.y)});
    format!(
        "<figure class=\"plot\" data-kind=\"{kind}\" data-frame='{frame}'{attributes}>\n\
         <div class=\"picture\" tabindex=\"0\" role=\"application\" aria-label=\"The marks of the plot\" \
         aria-describedby=\"plot-help\">\n{}<div class=\"tip\" aria-live=\"polite\"></div></div>\n\
         <div class=\"answer\"></div>\n<figcaption>{}</figcaption>\n</figure>\n",
        canvas.svg(false),
        canvas.description.render(Markup::Xml)
    )
}
