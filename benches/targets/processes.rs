//! Whole commands, from start to exit.

use std::io::Write;
use std::path::Path;

use crate::timing::{megabytes, one_load, yieldc};
use crate::{CLASSIC, Outcome, best_of, project_file, report};

pub fn commands() -> Outcome {
    let baseline = one_load()?;
    report("check of Freeciv classic", yieldc(10, &["check", CLASSIC])?, baseline, "ms", 0.25);
    report("check col1", yieldc(10, &["check", "col1"])?, baseline, "ms", 0.15);
    report(
        "diff of a mod against col1",
        yieldc(10, &["diff", "col1", &project_file("tests/samples/master-planters.yield")])?,
        baseline,
        "ms",
        0.5,
    );
    report("eval col1 plains", yieldc(30, &["eval", "col1", "plains"])?, baseline, "ms", 0.04);
    let fit = [
        "fit",
        "col1",
        &project_file("tests/cases/col1-guide-yield.csv"),
        "--reorder",
        "expert,base,plowed,road,river,hudson,convert,tory",
    ];
    println!("{:<44} {:>9.1} ms", "fit of 8 stages of col1", yieldc(1, &fit)?);
    Ok(())
}

fn copy_sheet(path: &Path) -> Outcome {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).buffer_capacity(1 << 16).from_path(path)?;
    let mut writer =
        csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(std::io::sink());
    let mut row = csv::ByteRecord::new();
    while reader.read_byte_record(&mut row)? {
        writer.write_byte_record(&row)?;
    }
    Ok(())
}

pub fn batch() -> Outcome {
    let cases = std::fs::read_to_string(project_file("tests/cases/col1-yield.csv"))?;
    let mut rows: Vec<&str> =
        cases.lines().filter_map(|line| Some(line.rsplit_once(',')?.0)).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut rows[1..]);
    let mut sheet = std::io::BufWriter::new(tempfile::NamedTempFile::new()?);
    rows[..1]
        .iter()
        .chain(rows[1..].iter().cycle().take(10_000_000))
        .try_for_each(|row| writeln!(sheet, "{row}"))?;
    let sheet = sheet.into_inner()?;
    let arguments = ["eval", "col1", "--batch", &sheet.path().to_string_lossy()];
    let mut copied = Ok(());
    let baseline = best_of(2, || copied = copy_sheet(sheet.path())).as_secs_f64() * 1e3;
    copied?;
    report("eval --batch, 10 million rows", yieldc(2, &arguments)?, baseline, "ms", 2.0);
    report("  its memory, against the limit", megabytes(&arguments)?, 50.0, "MB", 1.0);
    Ok(())
}

pub fn verify() -> Outcome {
    let cases = std::fs::read_to_string(project_file("tests/cases/col1-yield.csv"))?;
    let (header, rows) = cases.split_once('\n').ok_or("the cases are empty")?;
    let mut sheet = std::io::BufWriter::new(tempfile::NamedTempFile::new()?);
    writeln!(sheet, "{header}")?;
    for (settings, _) in rows.lines().filter_map(|row| row.rsplit_once(',')).cycle().take(50_000) {
        writeln!(sheet, "{settings},999")?;
    }
    let sheet = sheet.into_inner()?;
    for format in ["text", "json"] {
        let arguments = ["verify", "col1", &sheet.path().to_string_lossy(), "--format", format];
        let work = format!("verify of 50,000 rows that differ, as {format}");
        report(&work, megabytes(&arguments)?, 100.0, "MB", 1.0);
    }
    Ok(())
}

/// A game of about a built-in's size, with `scale` times its terrains, lets, stages and tests.
fn generated(scale: usize) -> String {
    let mut random = fastrand::Rng::with_seed(2);
    let goods: Vec<String> = (0..9).map(|good| format!("g{good}")).collect();
    let rows: String = (0..20 * scale)
        .map(|row| {
            format!(
                "t{row}{}\n",
                (0..9).map(|_| format!(" {}", random.u8(..5))).collect::<String>()
            )
        })
        .collect();
    let goods = goods.join(" ");
    let mut text = format!(
        "enum Good {{ {goods} }}\ntable Terrain {{\nname {goods}\n{rows}}}\ninput good: Good\ninput terrain: Terrain = t0\ninput level: 0..20 = 0\n"
    );
    (0..8).for_each(|flag| text += &format!("input f{flag}: flag\n"));
    let mut stages = String::new();
    for n in 0..40 * scale {
        text += &format!(
            "let bonus{n} = if level > {} then 2 else 1\nexpect bonus{n} == 1\n",
            random.u8(1..19)
        );
        stages += &format!(
            "s{n}: +bonus{n} g{} when t{} and f{}\n",
            random.u8(..9),
            n / 2,
            random.u8(..8)
        );
    }
    format!(
        "{text}rule yield per good: whole {{\nbase +terrain[good]\n{stages}}}\nalways yield >= 0\n"
    )
}

pub fn scale() -> Outcome {
    let scratch = tempfile::tempdir()?;
    let mut figures = Vec::new();
    for scale in [1, 10] {
        let path = scratch.path().join(format!("times{scale}.yield"));
        std::fs::write(&path, generated(scale))?;
        let arguments = ["check", "--deny-warnings", &path.to_string_lossy()];
        figures.push((yieldc(10, &arguments)?, megabytes(&arguments)?));
    }
    report("check at ten times the size", figures[1].0, figures[0].0, "ms", 15.0);
    report("  its memory", figures[1].1, figures[0].1, "MB", 15.0);
    Ok(())
}
