//! Reading one statement. Nothing here has an effect, so it can be tried again with more text.

use super::functions::{self, Function, Unread};
use crate::diagnostic::{Result, quoted};
use crate::syntax::{Argument, Cursor, MAX_DEPTH, Mark, Parser, Value, type_named};
use crate::{FORMAT_VERSION, Location};

/// The variable that a statement defines or changes.
pub(super) struct Variable<'t> {
    pub name: &'t [u8],
    /// The GL type, if it is declared with one.
    pub type_: Option<u32>,
    /// The dimensions that it is declared with. The first is 0 if it is left out.
    pub dimensions: Vec<usize>,
    /// The indices of the element that is assigned, if it is not the whole variable.
    pub indices: Vec<usize>,
}

pub(super) enum Statement<'t> {
    Empty,
    /// The version line of a capture.
    Header,
    /// Its arguments are in the list that the parser was given.
    Call(&'static Function),
    Unread {
        name: &'t [u8],
        sort: Unread,
        last_name: &'t [u8],
    },
    /// `glGenTextures(count, &name[first])`.
    MakeNames {
        count: u16,
        name: &'t [u8],
        first: usize,
    },
    /// What a variable is set to, or `None` if it is only declared.
    Value(Option<Value>),
}

pub(super) struct Parsed<'t> {
    pub at: Location,
    pub statement: Statement<'t>,
    pub variable: Option<Variable<'t>>,
    /// The type that the declaration goes on with after a comma.
    pub continues: Option<u32>,
}

impl<'t> Parser<'t, '_> {
    /// `continued` is the last statement's [`Parsed::continues`].
    #[inline]
    pub(super) fn statement(
        &mut self,
        arguments: &mut Vec<Argument>,
        continued: Option<u32>,
    ) -> Result<Parsed<'t>> {
        while matches!(self.cursor.peek(), Some(b';' | b'{' | b'}')) {
            self.cursor.advance(1);
        }
        self.skip_call_number();
        let (start, at) = (self.cursor.mark, self.cursor.location());
        let plain = |statement| Parsed { at, statement, variable: None, continues: None };
        match self.cursor.peek() {
            None => return Ok(plain(Statement::Empty)),
            Some(b'#') => return self.directive(),
            Some(b'*') if continued.is_some() => {}
            _ if !self.cursor.is_at_name() => return Err(self.cursor.expected("a GL call")),
            _ => {}
        }
        let name = self.cursor.adjacent_word();
        if self.cursor.peek() == Some(b'(') {
            return self.call(name, at, arguments).map(plain);
        }
        if type_named(name).is_none()
            && continued.is_none()
            && !matches!(self.cursor.peek(), Some(b'=' | b'['))
        {
            let is_function = functions::find(name).is_some() || self.cursor.peek().is_none();
            return Err(match is_function {
                true => self.cursor.expected("`(`"),
                false => at.error(format!("expected a GL call, found {}", quoted(name))),
            });
        }
        self.cursor.mark = start;
        let type_ = self.c_type().or(continued);
        self.definition(type_, arguments)
    }

    /// apitrace starts a line with the call's number, and then perhaps `@thread`.
    #[inline]
    fn skip_call_number(&mut self) {
        let start = self.cursor.mark;
        if matches!(self.cursor.peek(), Some(b'0'..=b'9')) {
            self.cursor.digits(0, 10);
            self.is_trace = true;
        }
        if self.cursor.eat(b'@') {
            self.cursor.adjacent_word();
            self.is_trace = true;
        }
        if self.is_trace && !self.cursor.is_at_name() && self.cursor.peek().is_some() {
            (self.cursor.mark, self.is_trace) = (start, false);
        }
    }

    #[inline]
    fn call(
        &mut self,
        name: &'t [u8],
        at: Location,
        arguments: &mut Vec<Argument>,
    ) -> Result<Statement<'t>> {
        let statement = match functions::find(name) {
            Some(function) => {
                self.arguments(arguments, function.params)?;
                Statement::Call(function)
            }
            None => self.unread_call(name, at)?,
        };
        if !self.cursor.eat(b';') && self.cursor.eat(b'=') {
            self.skip_result()?;
        }
        Ok(statement)
    }

    /// apitrace ends a line with the call's result, of which only a string can go on further.
    fn skip_result(&mut self) -> Result<()> {
        if self.cursor.peek() == Some(b'"') {
            self.cursor.string()?;
        }
        self.cursor.rest_of_line();
        Ok(())
    }

    fn unread_call(&mut self, name: &'t [u8], at: Location) -> Result<Statement<'t>> {
        let sort = match Unread::named(name) {
            _ if functions::makes_names(name) => match self.make_names()? {
                Some(statement) => return Ok(statement),
                None => Unread::Ignored,
            },
            Some(sort) => sort,
            None if self.is_trace => Unread::Unsupported,
            None => return Err(functions::unknown(name, at)),
        };
        Ok(Statement::Unread { name, sort, last_name: self.cursor.skip_group()? })
    }

    /// Gives `None` for apitrace's form, which already has the names.
    fn make_names(&mut self) -> Result<Option<Statement<'t>>> {
        let start = self.cursor.mark;
        self.cursor.expect(b'(')?;
        if self.is_trace || self.cursor.eat_word("n") && self.cursor.eat(b'=') {
            self.cursor.mark = start;
            return Ok(None);
        }
        self.cursor.mark = start;
        self.cursor.advance(1);
        let count = self.integer()?;
        self.cursor.expect(b',')?;
        self.cursor.eat(b'&');
        let (name, mut first) = (self.cursor.name()?, 0);
        if self.cursor.eat(b'[') {
            first = self.integer()?;
            self.cursor.expect(b']')?;
        }
        self.cursor.expect(b')')?;
        Ok(Some(Statement::MakeNames { count, name, first }))
    }

    /// An assignment, or one variable of a declaration after its type.
    fn definition(
        &mut self,
        type_: Option<u32>,
        arguments: &mut Vec<Argument>,
    ) -> Result<Parsed<'t>> {
        let is_pointer = self.cursor.eat(b'*');
        let (mut at, name) = (self.cursor.next_location(), self.cursor.name()?);
        if self.cursor.peek() == Some(b'(') {
            return Err(at
                .error("scripts have no functions")
                .with_help("keep only the calls in its body"));
        }
        let mut dimensions = Vec::new();
        while dimensions.len() < MAX_DEPTH && self.cursor.eat(b'[') {
            let is_open =
                type_.is_some() && dimensions.is_empty() && self.cursor.peek() == Some(b']');
            dimensions.push(if is_open { 0 } else { self.integer::<u32>()? as usize });
            self.cursor.expect(b']')?;
        }
        let indices = if type_.is_none() { std::mem::take(&mut dimensions) } else { Vec::new() };
        let statement = match self.cursor.eat(b'=').then(|| self.cursor.peek()) {
            None if type_.is_none() => return Err(self.cursor.expected("`=`")),
            None => Statement::Value(None),
            Some(Some(b'{')) => Statement::Value(Some(self.array(&steps(&dimensions))?)),
            Some(_) => {
                let start = self.cursor.mark;
                let (call_at, word) = (self.cursor.location(), self.cursor.adjacent_word());
                if word.starts_with(b"gl") && self.cursor.peek() == Some(b'(') {
                    at = call_at;
                    self.call(word, at, arguments)?
                } else {
                    self.cursor.mark = start;
                    Statement::Value(Some(self.expression()?))
                }
            }
        };
        let continues = type_.filter(|_| self.cursor.eat(b','));
        let type_ = type_.filter(|&type_| type_ != 0 && !is_pointer);
        Ok(Parsed {
            at,
            statement,
            variable: Some(Variable { name, type_, dimensions, indices }),
            continues,
        })
    }

    fn directive(&mut self) -> Result<Parsed<'t>> {
        let at = self.cursor.location();
        self.cursor.advance(1);
        let mut parsed =
            Parsed { at, statement: Statement::Empty, variable: None, continues: None };
        let start = self.cursor.mark;
        let line = self.cursor.rest_of_line();
        let mut words = Cursor::new(line, Mark::START);
        match words.word() {
            b"include" | b"pragma" => {}
            b"dlvm" => {
                let version =
                    words.eat_word("capture").then(|| words.peek().and(words.digits(0, 10)));
                check_version(version.flatten(), at)?;
                parsed.statement = Statement::Header;
            }
            b"define" => {
                let name = words.word();
                if name.is_empty() || words.rest().starts_with(b"(") || words.peek().is_none() {
                    return Err(at.error("only `#define NAME value` is understood"));
                }
                self.cursor.mark = Mark { at: start.at + words.mark.at, ..start };
                parsed.statement = Statement::Value(Some(self.expression()?));
                parsed.variable = Some(Variable {
                    name,
                    type_: None,
                    dimensions: Vec::new(),
                    indices: Vec::new(),
                });
            }
            _ => return Err(at.error("unknown directive").with_help("a comment starts with `//`")),
        }
        Ok(parsed)
    }
}

fn check_version(version: Option<u128>, at: Location) -> Result<()> {
    match version {
        Some(version) if version > FORMAT_VERSION.into() => Err(at
            .error(format!("this capture has format {version}, and this dlvm reads only format {FORMAT_VERSION}"))
            .with_help("read it with the dlvm that wrote it, or a newer one")),
        Some(1..) => Ok(()),
        _ => Err(at.error("expected `#dlvm capture` and a version")),
    }
}

/// How many numbers each index but the last steps over.
pub(super) fn steps(dimensions: &[usize]) -> Vec<usize> {
    (1..dimensions.len()).map(|first| element_count(&dimensions[first..])).collect()
}

pub(super) fn element_count(dimensions: &[usize]) -> usize {
    dimensions.iter().fold(1, |product, &size| product.saturating_mul(size))
}
