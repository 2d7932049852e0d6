//! Keeps anybody's text plain text in each format.

/// Control characters become visible, so that a cell stays on its line and cannot steer a terminal.
pub(super) fn terminal(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Line breaks and tabs become spaces.
pub(super) fn one_line(text: &str) -> String {
    terminal(&text.replace("\r\n", " ").replace(['\n', '\r', '\t', '\u{2028}', '\u{2029}'], " "))
}

fn backslashed(text: &str, special: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in one_line(text).chars() {
        escaped.extend(special.contains(c).then_some('\\'));
        escaped.push(c);
    }
    escaped
}

pub(super) fn markdown(text: &str) -> String {
    backslashed(text, "\\`*_[]|~$#").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub(super) fn typst(text: &str) -> String {
    let escaped = backslashed(text, "\\`*_[]~$#<>@/=+-'\"").replace("...", "\\.\\.\\.");
    // "1. " would start a numbered list.
    match escaped.split_once('.') {
        Some((number, rest)) if number.trim().bytes().all(|byte| byte.is_ascii_digit()) && !number.is_empty() => {
            format!("{number}\\.{rest}")
        }
        _ => escaped,
    }
}

/// For HTML and SVG, in elements and in quoted attributes.
pub(super) fn xml(text: &str) -> String {
    let text = one_line(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Needs no package, and compiles under pdfLaTeX whatever the text.
pub(super) fn latex(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in one_line(text).chars() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // These would be read as arguments of the `\\` that ends the row before.
            '[' | ']' | '*' => escaped.extend(['{', c, '}']),
            '-' | '\'' if escaped.ends_with(c) => escaped.extend(['{', '}', c]),
            _ => match latex_symbol(c) {
                Some(command) => escaped.push_str(&command),
                None => escaped.push(c),
            },
        }
    }
    escaped
}

fn latex_symbol(c: char) -> Option<String> {
    const TEXT: [(char, &str); 8] = [
        ('\\', "textbackslash"),
        ('~', "textasciitilde"),
        ('^', "textasciicircum"),
        ('`', "textasciigrave"),
        ('<', "textless"),
        ('>', "textgreater"),
        ('|', "textbar"),
        ('"', "texttt{\\char34}"),
    ];
    const MATH: &str = "×times ÷div ±pm −relax- ≤le ≥ge ≠ne ≈approx ∞infty √surd →to ∈in αalpha βbeta γgamma δdelta \
        εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma τtau υupsilon φvarphi χchi ψpsi \
        ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega";
    const LETTERS_WITHOUT_GLYPHS: &str = "ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";
    if let Some((_, command)) = TEXT.iter().find(|(symbol, _)| *symbol == c) {
        return Some(format!("\\{command}{{}}"));
    }
    if c.is_ascii() {
        return None;
    }
    if let Some(command) = MATH.split(' ').find_map(|entry| entry.strip_prefix(c)) {
        return Some(format!("$\\{command}$"));
    }
    let has_glyph = (('À'..='ſ').contains(&c) && !LETTERS_WITHOUT_GLYPHS.contains(c)) || "–—‘’“”…§°²³·".contains(c);
    // XeLaTeX and LuaLaTeX take the character; pdfLaTeX would stop at it, and prints its number.
    (!has_glyph).then(|| format!("{{\\ifdefined\\Umathcode {c}\\else[U+{:04X}]\\fi}}", u32::from(c)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_text_is_disarmed() {
        assert_eq!(latex("50% of $x_1 & \\end{a}--[b]"), r"50\% of \$x\_1 \& \textbackslash{}end\{a\}-{}-{[}b{]}");
        assert_eq!(latex("Erdős ≤ 漢"), r"Erdős $\le$ {\ifdefined\Umathcode 漢\else[U+6F22]\fi}");
        assert_eq!(markdown("a|b\n*c* <i>"), r"a\|b \*c\* &lt;i&gt;");
        assert_eq!(typst("1. #f[$a$] // b"), r"1\. \#f\[\$a\$\] \/\/ b");
        assert_eq!(xml("</text>&\"\0"), r"&lt;/text&gt;&amp;&quot;\u{0}");
        assert_eq!(terminal("a\n\x1b[2J"), r"a\n\u{1b}[2J");
    }
}
