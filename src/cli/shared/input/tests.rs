use super::*;
use crate::Position;
use crate::fault::{Fault, Result};

fn names(positions: Result<Vec<Position>>) -> Result<String> {
    Ok(positions?.iter().map(Position::to_string).collect::<Vec<_>>().join(" "))
}

fn read(bytes: impl AsRef<[u8]>) -> Result<String> {
    names(PositionFile::check(Text::decode("list".into(), bytes.as_ref())?)?.positions().collect())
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
        "2025 exam\nChomp positions, week 3\n------\n\n5^2,2^2\n4 ^ 2\n3",
        "```\n#,p,q,r,s\n9,5,5,2,2\n8,4,4\n7,3\n```",
        "name,position,note\nfirst,\"5,5,2,2\",hard\nsecond,2x4,\nthird,3,easy",
        "name;p;q;r;s;note\nfirst;5;5;2;2;hard\nsecond;4;4\nthird;3",
        "Exam, 2025\n5,5,2,2\n4,4\n3",
        "sep=;\np;q;r;s\n5;5;2;2\n4;4;;\n3;;;",
        "5\t5\t2\t2\n4\t4\t\t\n3\t\t\t",
        "5,\t5,\t2,\t2\n4\u{a0}4\n3",
        "\"5\",\"5\",\"2\",\"2\"\n \"4\" , \"4\" ,\"\",\"\"\n\"3\"",
        "\"5,5,2,2\";;\n'4,4'\n=\"3\"",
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
    assert_eq!(read("height,width\n3,2\n2,3").unwrap(), "2,2,2 3,3");
}

#[test]
fn every_ordinary_encoding_reads_the_same() {
    let text = "Café\r\n5,5,2,2\r\n2×4\r\n";
    let latin1: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let mut files = vec![latin1];
    for (mark, order) in
        ["", "\u{feff}"].into_iter().flat_map(|mark| [(mark, u16::to_le_bytes as fn(_) -> _), (mark, u16::to_be_bytes)])
    {
        files.push(format!("{mark}{text}").encode_utf16().flat_map(order).collect());
    }
    for bytes in files {
        assert_eq!(read(&bytes).unwrap(), "5,5,2,2 4,4", "{bytes:?}");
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
        ("1.23E+05,3", "may have been rounded"),
        ("position,note\n4,\"two\n3,lines\"", "line 2: a quote is not closed"),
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
        ("position,note\n5,5,2,2,hard", "line 2: it has 5 cells"),
        ("1^99999999999", "at most 1000000 rows"),
        ("# nothing\n", "holds no position"),
        ("five", "line 1 is not one"),
        ("PK\x03\x04\x14\0\0\0", "not a text file"),
    ] {
        assert!(matches!(read(text), Err(Fault::Input(said)) if said.contains(message)), "{text:?}: {:?}", read(text));
    }
}

#[test]
fn arguments_are_put_together_as_they_were_typed() {
    for words in ["5 5 2 2", "5, 5, 2, 2", "[5 5 2 2 0]", "'(5, 5, 2, 2)'", "'5;5;2;2'", "5^2, 2^2"] {
        assert_eq!(typed(words).unwrap(), "5,5,2,2", "{words}");
    }
    assert_eq!(typed("2 x 3 1 2,1 '3 2' '(3)' '(2)'").unwrap(), "3,3 1 2,1 3,2 3 2");
    for words in ["2 5", "5 -2", "''", "42^4 35^6", "5,5 3 1", "5,5,,2", "12,000"] {
        assert!(matches!(typed(words), Err(Fault::Input(_))), "{words}");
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
        match read(&bytes) {
            Ok(positions) => {
                assert_eq!(read(positions.replace(' ', "\n")).unwrap(), positions);
                accepted += 1;
            }
            Err(error) => assert!(matches!(error, Fault::Input(_))),
        }
    }
    assert!(accepted > 500, "{accepted}");
}
