use super::*;
use crate::Position;
use crate::fault::{Fault, Result};

fn names(positions: Result<Vec<Position>>) -> Result<String> {
    Ok(positions?.iter().map(Position::to_string).collect::<Vec<_>>().join(" "))
}

fn file(bytes: impl AsRef<[u8]>, columns: &str) -> Result<PositionFile> {
    let choices: Vec<String> = columns.split_terminator(',').map(Into::into).collect();
    PositionFile::check(Text::decode("list".into(), bytes.as_ref())?, &choices)
}

fn read_columns(bytes: impl AsRef<[u8]>, columns: &str) -> Result<String> {
    names(file(bytes, columns)?.positions().collect())
}

fn read(bytes: impl AsRef<[u8]>) -> Result<String> {
    read_columns(bytes, "")
}

fn shown(result: Result<String>) -> String {
    result.unwrap_or_else(|error| error.to_string())
}

fn typed(words: &str) -> Result<String> {
    names(from_arguments(&shlex::split(words).unwrap()))
}

#[test]
fn every_ordinary_way_of_saving_reads_the_same() {
    for text in [
        "5,5,2,2\n4,4\n3",
        "5,5,2,2\r\n4,4\r\n3\r\n\x1a",
        "5,5,2,2\r4,4\r3\r",
        "\u{feff}\n\n  5 5 2 2  \n\n2 × 4\n\t3\n",
        "# lecture 3\n(5, 5, 2, 2) # P\n% old\n[4,4,0] // N\n\"# note, quoted\"\n{3}",
        "position\n5,5,2,2\n4,4\nposition\n3",
        "Position,,,\n5,5,2,2\n4,4,,\n3,,,\n,,,",
        "Exam 2025\nChomp positions for week 3\n------\n\n5^2,2^2\n4 ^ 2\n3",
        "```\n#,p,q,r,s\n9,5,5,2,2\n8,4,4\n7,3\n```",
        "name,position,note\nfirst,\"5,5,2,2\",hard\nsecond,2x4,\nthird,3,easy",
        "name;p;q;r;s;note\nfirst;5;5;2;2;hard\nsecond;4;4\nthird;3",
        ",0,1,2,3\n0,5,5,2.0,2.0\n1,4,4,,\n2,3,,,",
        ";shape\n0;5,5,2,2\n1;4,4\n2;3",
        "\t0\n0\t5,5,2,2\n1\t4,4\n2\t3",
        ";Title\n;5;5;2;2\n;4;4\n;3",
        "\"\" id r1 r2 r3 r4\n20 #1 5 5 2 2\n21 #2 4 4 NA NA\n22 #3 3 NA NA NA",
        "note shape\n\"see #4\" 5,5,2,2\n\"\" \"[4, 4]\"\nx 3",
        "note;id;shape\nsee #4;11;5,5,2,2\n;12;4,4\n;13;3",
        "0,1,2,3\n5,5,2,2\n4,4,0,0\n3,0,0,0",
        ",0\n0,\"5,5,2,2\"\n1,\"4,4\"\n2,3",
        "position,note\n\"5,5,2,2\",\"two\r\n# 9,9\n\nlines, \"\"so\"\"\"\n\"4,4\",\n3,",
        "note,position\n\"see #1\nand 2\",\"5,5,2,2\"\n,2x4\n,3",
        "id, position\n9, \"5,5,2,2\" \n8,  \"4,4\"\n7, 3",
        "Positions, by Smith\nid,position\n9,\"5,5,2,2\"\nid,position\n8,2x4\n7,3",
        "sep=;\np;q;r;s\n5;5;2;2\n4;4;;\n3;;;",
        "5\t5\t2\t2\n4\t4\t\t\n3\t\t\t",
        "5,\t5,\t2,\t2\n4\u{a0}4\n3",
        "\"5\",\"5\",\"2\",\"2\"\n \"4\" , \"4\" ,\"\",\"\"\n\"3\"",
        "\"5,5,2,2\";;\n'4,4'\n\"3\"",
        "5,5,2,2;;\n4,4;;\n3;;",
        "\"(5\",\" 5\",\" 2\",\" 2)\"\n“4,4”\n3",
        ",,5,5,2,2\n,,4,4\n,,3",
        "position,outcome,winning_moves\n\"5,5,2,2\",P,[]\n\"4,4\",N,\"[[2,4]]\"\n3,N,\"[[1,2]]\"",
        "id;Position;note\n9;5,5,2,2;hard\n8;4,4\n7;3;",
        "id\tposition\n9\t5,5,2,2\n8\t4,4\n7\t3",
        ",row1,row2,row3,row4\n9,5,5.0,2.0,2.0\n8,4,4.0,,\n7,3,,,",
        "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",5,5,2,2\n\"2\",4,4,NA,NA\n\"3\",3,NA,NA,NA",
        "height,width,row1,row2,row3,row4\n4,5,5,5,2,2\n2,4,4,4,0,0\n1,3,3,0,0,0",
        "| position | note |\n|---|---|\n| 5,5,2,2 | P |\n| 4,4 | |\n| 3 | |",
    ] {
        assert_eq!(read(text).unwrap_or_else(|error| error.to_string()), "5,5,2,2 4,4 3", "{text:?}");
    }
    assert_eq!(read("id,a,b\n1,2,1\n2,3,2\n3,5,3").unwrap(), "2,1 3,2 5,3");
    assert_eq!(read("height,width\n3,2\n2,3").unwrap(), "2,2,2 3,3");
    assert_eq!(read("height,width\n3.0,4.0").unwrap(), "4,4,4");
}

#[test]
fn every_ordinary_encoding_reads_the_same() {
    let windows = |text: &str| encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    for (text, has_only_ascii_positions) in [
        ("Café\r\n5,5,2,2\r\n2x4\r\n", true),
        ("# Größe\nposition;Größe\n5,5,2,2;groß\n4,4;é", true),
        ("2×4 # 1\n", false),
        ("5\u{a0}5\u{a0}2\u{a0}2\n“4,4”", false),
    ] {
        let (marked, expected) = (format!("\u{feff}{text}"), if text.starts_with('2') { "4,4" } else { "5,5,2,2 4,4" });
        let [little, big] = [u16::to_le_bytes, u16::to_be_bytes].map(|by| marked.encode_utf16().flat_map(by).collect());
        for bytes in [text.into(), marked.clone().into_bytes(), little, big] {
            assert_eq!(shown(read(&bytes)), expected, "{bytes:?}");
        }
        let refusal = format!("list, line 1: {}", text::NOT_UTF_8);
        assert_eq!(shown(read(windows(text))), if has_only_ascii_positions { expected } else { &refusal });
    }
    let query = Text::decode("query".into(), &windows("SELECT\n'é'")).unwrap();
    assert_eq!(shown(query.exact()), format!("query, line 2: {}", text::NOT_UTF_8));
}

#[test]
fn a_header_that_plainly_names_the_rows_is_followed() {
    for text in [
        "row1,row2\n2,1",
        "r1,r2\n2,1",
        "a,b,c\n2,1",
        "x,y,z\n2,1,0",
        "First row;Second row\n2;1",
        "row0,row1\n2,1",
        "row2,row1\n1,2",
        "c,b,a\n0,1,2",
        "n,r1,r2,count\n3,2,1,1",
        "Unnamed: 0,a,b\n3,2,1",
        ",Unnamed: 0,row1,row2\n4,3,2,1",
        "id,shape\n3,\"2,1\"",
        "id a b\n3 2 1",
        "  n  row1  row2\n  3     2     1 # three squares",
        "# a,b\n2,1",
        "a,b # the rows, in order\n2,1 # hard",
        "position,row1\n\"2,1\",2",
        "height,width,position\n2,2,\"2,1\"",
        "Positions, by Smith\n2 1",
    ] {
        assert_eq!(shown(read(text)), "2,1", "{text:?}");
    }
    assert_eq!(shown(read("height,width,n_positions,n_p_positions\n2,2,5,2")), "2,2");
}

#[test]
fn a_number_sign_in_a_column_that_is_not_read_is_text() {
    for text in [
        "row1,note,row2\n2,see #4,1\n3,see http://example.org,2",
        "id,row1,row2\n#1,2,1\n#2,3,2",
        "id,row1,row2\n1,2,1\n# 9,9,9\n#hard ones\n\"#2\",3,2",
        "id;position\n#1;2,1\n#2;3,2 # hard",
        "id a b\n#1 2 1\n#2 3 2",
        "#,row 1,row 2\n4,2,1\n5,3,2",
        "item #,row1,row2\n4,2,1\n5,3,2",
        "| # | a | b |\n|--|--|--|\n| #1 | 2 | 1 |\n| #2 | 3 | 2 |",
        "a,b\n2,1\n#4,4\n3,2",
        "Positions\n#4,4\n2,1\n3,2",
    ] {
        assert_eq!(shown(read(text)), "2,1 3,2", "{text:?}");
    }
}

#[test]
fn a_header_that_leaves_doubt_is_refused_until_the_columns_are_named() {
    for (text, columns) in [
        ("n,a,b\n3,2,1", "a,b"),
        ("a,b,count\n2,1,1", "a,b"),
        ("height,width,rows\n2,2,\"2,1\"", "rows"),
        ("height,width,a,b\n2,2,2,1", "A, b"),
        ("m,n\n2,1", "1,2"),
        ("x,y\n2,1", "1,2"),
        ("id\n2,1", "id"),
        ("Start position\n2 1", "1,2"),
        ("Chomp positions, week 3\n2,1", "1,2"),
        ("n a b\n3 2 1", "a,b"),
        ("# n,a,b\n3,2,1", "a,b"),
        ("# n a b\n3 2 1", "2,3"),
        ("Exam 2025\nsize;top;bottom\n3;2;1", "top,bottom"),
        ("game number, top row, bottom row\n3, 2, 1", "top row,bottom row"),
        ("n,# moves,a,b\n3,2,2,1", "a,b"),
        ("who,n,a,b,why\nfirst,3,2,1,hard", "a,b"),
        ("row1,row2,row4\n2,1,1", "row1,row2"),
        ("row1,row2,row2\n2,1,1", "1,2"),
        ("a,,b\n2,2,1", "a,b"),
        ("col1,col2\n1,2", "col2,col1"),
        ("position,position\n3,\"2,1\"", "2"),
        ("position,row1,row2\n1,2,1", "row1,row2"),
        ("position,note\n2,1", "position,note"),
        ("a,b,note\n2,1,1", "a,b"),
    ] {
        let said = shown(read(text));
        assert!(said.contains("The columns are \"") && said.contains("--columns"), "{text:?}: {said}");
        assert_eq!(shown(read_columns(text, columns)), "2,1", "{text:?}");
    }
}

#[test]
fn columns_are_chosen_by_name_or_number() {
    for (text, columns, result) in [
        ("7,3,2\n8,2,1", "2,3", "3,2 2,1"),
        ("A list\n7 3 2\n8 2 1", "2,3", "3,2 2,1"),
        ("shape\n3,2\n2,1", "shape", "3,2 2,1"),
        ("x,width,height\n1,3,2", "width,height", "3,3"),
        ("n,a,b\n3,2,1", "a,c", "line 1: there is no column \"c\". The columns are \"n\" (1), \"a\" (2)"),
        ("n,a,b\n3,2,1", "2,4", "there is no column \"4\""),
        ("n,a,b\n3,2,1", "a,2", "names \"a\" (2) twice"),
        ("n,a,a\n3,2,1", "a", "several columns are called \"a\""),
        ("3,2,1", "a,b", "no header names a column \"a\""),
        ("3,2,1", "0,1", "no header names a column \"0\""),
        ("3,2,1", "2,4", "no line has a column 4"),
    ] {
        let said = shown(read_columns(text, columns));
        assert!(said == result || (said.starts_with("list") && said.contains(result)), "{text:?}: {said}");
    }
}

#[test]
fn the_remark_names_the_columns_that_are_read() {
    for (text, columns, remark) in [
        ("a,b\n2,1", "", "the row lengths are read from columns \"a\" (1), \"b\" (2)."),
        ("id,position\n1,2", "", "the positions are read from column \"position\" (2)."),
        ("height,width\n2,3", "", "the heights and widths of full boards are read from columns \"height\" (1)"),
        ("3,2,1", "2,3", "list: the row lengths are read from columns 2, 3."),
        ("Exam\n2,1", "", "line 1 is taken for a title or header, and every column is read."),
    ] {
        let said = file(text, columns).unwrap().remark().unwrap();
        assert!(said.contains(remark), "{text:?}: {said}");
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line_and_cause() {
    for (text, message) in [
        ("3,2\n\n2,5", "line 3: \"2,5\" is not a position: row 2 has 5 squares"),
        ("5,,2", "line 1: \"5,,2\" is not a position: a row length is missing"),
        ("5\t\t2", "a row length is missing"),
        ("5,2\n,5,2", "line 2"),
        ("5,5\t3,2", "mixes separators"),
        ("5,5;3,2", "mixes separators"),
        ("\"5,5\",\"3,2\"", "mixes separators"),
        ("(5,5),(3,2)", "is not a row length"),
        ("12,000", "thousands separator"),
        ("\"1,000\",3", "mixes separators"),
        ("1 000", "thousands separator"),
        ("5.000,3", "is not a row length"),
        ("1.23E+05,3", "is not a row length"),
        ("120,000", "thousands separator"),
        ("position,note\n4,\"two\n3,lines", "line 2: a quote is not closed"),
        ("position,note\n4,\"two\n3,\"lines\n2,", "line 2: a quote is not closed"),
        ("a,b\n# 4,\"two\n3,2\n# lines\"\n2,1", "line 2: a quote is not closed"),
        ("a,b\n4,1 # so,\"two\n3,2 # lines\"\n2,1", "line 2: a quote is not closed"),
        ("id,\"my\nnote\",a,b\n4,3,2,1", "line 1: a quote is not closed"),
        ("position,note\n4,\"two\nlines\"\n\n\"2,5\",", "line 5: "),
        ("2025 exam\n3,2", "Start a title with #"),
        ("Exam, 2025\n3,2", "Start a title with #"),
        ("first 5 5\n3 2", "line 1"),
        ("id,position\n4,", "column 2 should hold a position"),
        ("4,hard\n3,2", "line 1"),
        ("easy,\"5,5\"\n3,2", "line 1"),
        ("name,position,note\nfirst,\"2,5\",hard\nsecond,3,easy", "line 2"),
        ("5.5", "is not a row length"),
        ("5\t5\t#N/A", "is not a row length"),
        ("5,5,#REF!", "is not a row length"),
        ("l2,5,2\n3,2", "line 1"),
        ("5,5,2,2 loses\n3,2", "line 1"),
        ("3,2\nTotal", "line 2"),
        ("id,row1,row2\n1,2,1\n2,3,2\nTotal,5,3", "line 4: it adds up"),
        ("row1,row2,note\n2,1,\n3,2,\n5,3,SUM:", "line 4: it adds up"),
        ("id,row1,row2\n1,2,1\n2,3,2\n,5,3", "line 4: it adds up the lines above it"),
        ("id,row1,row2\n1,2,1\n2,3,2\nYhteensä,5,3", "line 4: it adds up"),
        ("id,row1,row2\n#1,2,5\n2,3,2", "line 2"),
        ("a,b,c\n2,#4,1", "would hide the rows after it"),
        ("id,a,b\nSection one\n3,2,1", "line 2"),
        ("5\0,\x002\0", "not a text file"),
        ("position,note\n5,5,2,2,hard", "line 2: it has 5 cells"),
        ("1^99999999999", "at most 1000000 rows"),
        ("# nothing\n", "holds no position"),
        ("five", "line 1 is not one"),
        ("PK\x03\x04\x14\0\0\0", "not a text file"),
    ] {
        assert!(
            matches!(read(text), Err(Fault::Plain(crate::Error::Input(said))) if said.contains(message)),
            "{text:?}: {:?}",
            read(text)
        );
    }
}

#[test]
fn arguments_are_put_together_as_they_were_typed() {
    for words in ["5 5 2 2", "5, 5, 2, 2", "[5 5 2 2 0]", "'(5, 5, 2, 2)'", "'5;5;2;2'", "5^2, 2^2"] {
        assert_eq!(typed(words).unwrap(), "5,5,2,2", "{words}");
    }
    assert_eq!(typed("2 x 3 1 2,1 '3 2' '(3)' '(2)'").unwrap(), "3,3 1 2,1 3,2 3 2");
    for words in ["2 5", "5 -2", "''", "42^4 35^6", "5,5 3 1", "5,5,,2", "12,000"] {
        assert!(matches!(typed(words), Err(Fault::Plain(crate::Error::Input(_)))), "{words}");
    }
}

#[test]
fn any_bytes_are_read_or_refused() {
    let pieces: Vec<&str> =
        "5 2 0 00 , , ; \t \n \n \r \" ' # // ^ x × ( ) | = . é position row1 id \u{feff} \u{200b} \0"
            .split(' ')
            .chain([" "])
            .collect();
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..30_000 {
        let mut bytes: Vec<u8> = (0..rng.usize(..9)).flat_map(|_| pieces[rng.usize(..pieces.len())].bytes()).collect();
        bytes.truncate(rng.usize(..30));
        match read_columns(&bytes, ["", "", "", "2", "row1,id"][rng.usize(..5)]) {
            Ok(positions) => {
                assert_eq!(read(positions.replace(' ', "\n")).unwrap(), positions);
                accepted += 1;
            }
            Err(error) => assert!(matches!(error, Fault::Plain(crate::Error::Input(_)))),
        }
    }
    assert!(accepted > 500, "{accepted}");
}
