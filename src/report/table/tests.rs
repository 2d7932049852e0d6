use super::*;

fn written(format: Format, names: &[&str], rows: impl IntoIterator<Item = Vec<Cell>>) -> String {
    let mut out = Vec::new();
    let mut table = TableWriter::new(&mut out, Style::new(format), names).unwrap();
    rows.into_iter().for_each(|row| table.row(row).unwrap());
    table.finish().unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn every_kind_of_value_is_written() {
    let row = || [vec![Cell::Integer(-7), Cell::Real(2.0), Cell::Text("a|b".into()), Cell::Null, Cell::Blob(vec![10])]];
    let names = ["n", "n", "n_2", "none", "blob"];
    assert_eq!(written(Format::Csv, &names, row()), "n,n,n_2,none,blob\n-7,2.0,a|b,,0A\n");
    let json = "{\"n\":-7,\"n_3\":2.0,\"n_2\":\"a|b\",\"none\":null,\"blob\":\"0A\"}\n";
    assert_eq!(written(Format::Json, &names, row()), json);
    let text = " n    n  n_2  none  blob\n--  ---  ---  ----  ----\n-7  2.0  a|b  NULL  0A\n";
    assert_eq!(written(Format::Text, &names, row()), text);
    assert!(written(Format::Markdown, &names, row()).ends_with("|  -7 | 2.0 | a\\|b | NULL | 0A   |\n"));
    assert!(written(Format::Latex, &names, row()).contains("$-$7 & 2.0 & a\\textbar{}b & NULL & 0A \\\\\n"));
    assert!(written(Format::Typst, &names, row()).contains("[−7], [2.0], [a|b], [NULL], [0A],\n"));
}

#[test]
fn a_real_with_an_exponent_is_typeset_as_a_power_of_ten() {
    let row = || [[6.86e-5, -1.5e20, f64::NEG_INFINITY].map(Cell::Real).to_vec()];
    let [latex, typst, csv] =
        [Format::Latex, Format::Typst, Format::Csv].map(|it| written(it, &["a", "b", "c"], row()));
    assert!(latex.contains(r"$6.86\times 10^{-5}$ & $-1.5\times 10^{20}$ & $-$$\infty$ \\"), "{latex}");
    assert!(typst.contains("[#box[6.86 × 10#super[−5]]], [#box[−1.5 × 10#super[20]]], [−∞],"), "{typst}");
    assert_eq!(csv, "a,b,c\n6.86e-5,-1.5e20,-inf\n");
}

#[test]
fn an_integer_that_a_double_may_round_is_a_string_in_json() {
    let row = [[(1 << 53) - 1, (1 << 53) + 1, i64::MIN].map(Cell::Integer).to_vec()];
    let json = "{\"a\":9007199254740991,\"b\":\"9007199254740993\",\"c\":\"-9223372036854775808\"}\n";
    assert_eq!(written(Format::Json, &["a", "b", "c"], row), json);
}

#[test]
fn any_text_reads_back_from_csv_and_json() {
    let alphabet: Vec<char> = "ab,\"\\\n\r\t \0é漢".chars().collect();
    let mut rng = fastrand::Rng::with_seed(6);
    let mut text = || (0..rng.usize(..6)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect();
    let texts: Vec<String> = (0..2000).map(|_| text()).collect();
    let rows = || texts.iter().map(|text| vec![Cell::Text(text.clone())]);
    let csv = written(Format::Csv, &["t"], rows());
    let records = ::csv::Reader::from_reader(csv.as_bytes()).into_records();
    assert_eq!(records.map(|record| record.unwrap()[0].to_owned()).collect::<Vec<_>>(), texts);
    let json = written(Format::Json, &["t"], rows());
    let objects = json.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    assert_eq!(objects.map(|object| object["t"].as_str().unwrap().to_owned()).collect::<Vec<_>>(), texts);
}

#[test]
fn a_formula_stays_text_in_csv_and_a_number_stays_a_number() {
    let line = |cell: Cell| written(Format::Csv, &["=head"], [vec![cell]]);
    for formula in ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "＝1", "-inf"] {
        assert_eq!(line(Cell::Text(formula.into())), format!("'=head\n'{formula}\n"));
    }
    assert_eq!(line(Cell::Text("=SUM(1,2)".into())), "'=head\n\"'=SUM(1,2)\"\n");
    for harmless in ["-5", "+1.5e3", "-", "a=b", "1-2"] {
        assert_eq!(line(Cell::Text(harmless.into())), format!("'=head\n{harmless}\n"));
    }
    assert_eq!([Cell::Integer(-7), Cell::Real(-0.5)].map(line), ["'=head\n-7\n", "'=head\n-0.5\n"]);
    assert_eq!(written(Format::Json, &["t"], [vec![Cell::Text("=1+1".into())]]), "{\"t\":\"=1+1\"}\n");
}

#[test]
fn long_tables_stream_as_one_table_with_every_row() {
    for format in [Format::Text, Format::Markdown, Format::Latex, Format::Typst] {
        let rows = (0..2500).map(|row| vec![Cell::Integer(row), Cell::Text("row".into())]);
        let table = written(format, &["n", "title"], rows);
        assert_eq!((table.matches("row").count(), table.matches("title").count()), (2500, 1));
        let mut out = Vec::new();
        let mut unfinished = TableWriter::new(&mut out, Style::new(format), &["n"]).unwrap();
        (0..2500).for_each(|row| unfinished.row([Cell::Integer(row)]).unwrap());
        drop(unfinished);
        assert!(String::from_utf8(out).unwrap().contains("1999"), "{format:?} holds rows back");
    }
}

#[test]
fn wide_tables_are_cut_into_parts_that_repeat_the_first_column() {
    let names: Vec<String> = (0..40).map(|column| format!("c{column}")).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let table = written(Format::Latex, &names, [(1000..1040).map(Cell::Integer).collect()]);
    assert_eq!((table.matches("\\begin{tabular}").count(), table.matches("1000 &").count()), (4, 4));
    assert!((1001..1040).all(|value| table.matches(&value.to_string()).count() == 1));
}
