//! Reads a sed script command by command.

use super::{Access, Cursor, Fault, RUNS, UNCLEAR};
use crate::catalog::Kind;

pub fn check(script: &str) -> Result<Vec<Access>, Fault> {
    read(script).map(|(_, accesses)| accesses)
}

/// The letters of its commands, if it neither opens a file nor runs anything.
pub fn commands(script: &str) -> Option<String> {
    read(script).ok().filter(|(_, accesses)| accesses.is_empty()).map(|(letters, _)| letters)
}

fn read(script: &str) -> Result<(String, Vec<Access>), Fault> {
    let mut cursor = Cursor(script);
    let (mut letters, mut accesses) = (String::new(), Vec::new());
    loop {
        cursor.take_while(|c| c.is_whitespace() || c == ';');
        if cursor.peek().is_none() {
            return Ok((letters, accesses));
        }
        addresses(&mut cursor)?;
        letters.extend(cursor.peek());
        accesses.extend(command(&mut cursor)?);
    }
}

fn addresses(cursor: &mut Cursor) -> Result<(), Fault> {
    loop {
        cursor.take_while(|c| c.is_ascii_digit() || "$,~+! \t".contains(c));
        let end = match () {
            () if cursor.eat("/") => '/',
            () if cursor.eat("\\") => cursor.next().ok_or(UNCLEAR)?,
            () => return Ok(()),
        };
        cursor.delimited(end, true)?;
        cursor.take_while(|c| c == 'I' || c == 'M');
    }
}

fn command(cursor: &mut Cursor) -> Result<Option<Access>, Fault> {
    match cursor.next().ok_or(UNCLEAR)? {
        'e' => return Err(RUNS),
        'w' | 'W' => return Ok(Some(file(cursor, Kind::Overwrite))),
        'r' | 'R' => return Ok(Some(file(cursor, Kind::Read))),
        's' => return substitution(cursor),
        'y' => {
            let end = cursor.next().ok_or(UNCLEAR)?;
            cursor.delimited(end, false)?;
            cursor.delimited(end, false)?;
        }
        'a' | 'i' | 'c' => text(cursor),
        '#' => _ = cursor.take_while(|c| c != '\n'),
        // GNU ends a label at a semicolon or a space and BSD reads on, so this reading sees more commands.
        ':' | 'b' | 't' | 'T' => {
            cursor.skip_blanks();
            cursor.take_while(|c| !c.is_whitespace() && c != ';');
        }
        'q' | 'Q' | 'l' => _ = cursor.take_while(|c| c == ' ' || c.is_ascii_digit()),
        '{' | '}' | '=' | 'd' | 'D' | 'F' | 'g' | 'G' | 'h' | 'H' | 'n' | 'N' | 'p' | 'P' | 'x' | 'z' => {}
        _ => return Err(UNCLEAR),
    }
    Ok(None)
}

fn substitution(cursor: &mut Cursor) -> Result<Option<Access>, Fault> {
    let end = cursor.next().ok_or(UNCLEAR)?;
    cursor.delimited(end, true)?;
    cursor.delimited(end, false)?;
    cursor.take_while(|c| c.is_ascii_digit() || "gpiImM \t".contains(c));
    match cursor.peek() {
        None | Some(';' | '\n' | '}' | '#') => Ok(None),
        Some('e') => Err(RUNS),
        _ if cursor.eat("w") => Ok(Some(file(cursor, Kind::Overwrite))),
        _ => Err(UNCLEAR),
    }
}

/// A file's name runs to the end of the line.
fn file(cursor: &mut Cursor, kind: Kind) -> Access {
    cursor.skip_blanks();
    Access::File(kind, cursor.take_while(|c| c != '\n').into())
}

fn text(cursor: &mut Cursor) {
    while let Some(c) = cursor.next().filter(|&c| c != '\n') {
        if c == '\\' {
            cursor.next();
        }
    }
}
