//! Turns a chart into a PNG.

use std::error::Error;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::Database;
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};

use super::ChartError;

/// Pixels for each of the chart's, so that it is sharp on dense screens and in print.
const SCALE: f32 = 2.0;

/// The PNG of a chart that this module drew. It brings its own font, since servers often have none.
pub fn png(svg: &str) -> Result<Vec<u8>, ChartError> {
    render(svg).map_err(ChartError)
}

fn render(svg: &str) -> Result<Vec<u8>, Box<dyn Error + Send + Sync>> {
    let is_ascii = svg.is_ascii();
    let font = FontdbResolver::new(move || fonts(is_ascii));
    let resolvers = Resolvers { font: &font, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers)?;
    let size = tree.size().to_int_size().scale_by(SCALE);
    let pixels = size.and_then(|size| Pixmap::new(size.width(), size.height()));
    let mut pixels = pixels.ok_or("it is too large")?;
    resvg::render(&tree, Transform::from_scale(SCALE, SCALE), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}

fn fonts(is_ascii: bool) -> Database {
    let mut fonts = Database::new();
    fonts.load_font_data(ttf_noto_sans::REGULAR.to_vec());
    fonts.load_font_data(ttf_noto_sans::BOLD.to_vec());
    // A name may be in a script that this font lacks.
    if !is_ascii {
        fonts.load_system_fonts();
    }
    fonts.set_sans_serif_family("Noto Sans");
    fonts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_drawn_with_no_font_of_the_systems() {
        let drawn = |text: &str| {
            let svg = format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">
                   <text y="15" font-family="sans-serif">{text}</text></svg>"#
            );
            Pixmap::decode_png(&png(&svg).unwrap()).unwrap()
        };
        let is_blank = |image: Pixmap| image.pixels().iter().all(|pixel| pixel.alpha() == 0);
        assert_eq!(drawn("").width(), 80);
        assert!(is_blank(drawn("")) && !is_blank(drawn("text")));
    }
}
