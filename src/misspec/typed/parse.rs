//! From text to a [`Formula`], with errors that point at the fault. evalexpr builds the tree.

use std::cmp::Ordering;
use std::ops::Range;

use evalexpr::{Node, Operator, build_operator_tree};

use super::formula::{Formula, Kind, Scope, Term, Test};
use super::number::{Binary, Unary};

const MOST_CHARACTERS: usize = 1000;
const MOST_DEPTH: usize = 64;
const FUNCTIONS: [&str; 6] = ["abs", "sqrt", "log", "exp", "min", "max"];
const OVER_ARMS: [&str; 3] = ["count", "mean", "sum"];

/// What is wrong, and the bytes at fault.
struct Fault(String, Range<usize>);

impl Formula {
    /// Reads a formula. The error shows it with the fault underlined.
    pub fn parse(text: &str, scope: Scope<'_>, kind: Kind) -> Result<Self, String> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if text.len() > MOST_CHARACTERS {
            return Err(format!(
                "the formula is longer than the limit of {MOST_CHARACTERS} characters"
            ));
        }
        let mut reader = Reader { text: &text, scope, totals: Vec::new() };
        let root = tree(&text).and_then(|node| match kind {
            Kind::Number => reader.term(&node),
            Kind::Truth => Ok(Term::Indicator(Box::new(reader.test(&node)?))),
        });
        root.map(|root| Self { root, totals: reader.totals }).map_err(|Fault(message, at)| {
            let (before, width) = (text[..at.start].chars().count(), text[at].chars().count());
            format!("{message}\n    {text}\n    {}{}", " ".repeat(before), "^".repeat(width.max(1)))
        })
    }
}

fn in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.".contains(character)
}

/// The tree of a well-formed text.
fn tree(text: &str) -> Result<Node, Fault> {
    let foreign = |c: char| !in_word(c) && !" +-*/^()<>=!&|,".contains(c);
    if let Some((at, found)) = text.match_indices(foreign).next() {
        return Err(Fault(format!("`{found}` has no meaning here"), at..at + found.len()));
    }
    // evalexpr would take the last two as the start of a comment.
    for (pair, advice) in
        [("**", "write a power with `^`"), ("//", "divide with `/`"), ("/*", "divide with `/`")]
    {
        if let Some(at) = text.find(pair) {
            return Err(Fault(advice.to_owned(), at..at + 2));
        }
    }
    let mut open = Vec::new();
    for (at, bracket) in text.match_indices(['(', ')']) {
        if bracket == "(" {
            open.push(at);
        } else if open.pop().is_none() {
            return Err(Fault("this bracket closes nothing".to_owned(), at..at + 1));
        }
        if open.len() > MOST_DEPTH {
            return Err(too_deep(at..at + 1));
        }
    }
    if let Some(&at) = open.last() {
        return Err(Fault("this bracket is never closed".to_owned(), at..at + 1));
    }
    let parsed = |text: &str| build_operator_tree(text).ok().filter(well_formed);
    // evalexpr's errors have no position. The fault is where the text stops being completable.
    let completed = |end: usize| {
        let start = &text[..end];
        let closers = ")".repeat(start.matches('(').count() - start.matches(')').count());
        ["", " 0"].iter().find_map(|next| parsed(&format!("{start}{next}{closers}")))
    };
    for token in tokens(text) {
        match completed(token.end) {
            // Each tree costs more the deeper it is, so the first that is too deep ends the search.
            Some(node) if depth(&node) > MOST_DEPTH => return Err(too_deep(0..text.len())),
            Some(_) => continue,
            None => {}
        }
        let advice = match &text[token.clone()] {
            "=" => ": compare with `==`, `<=` or `>=`",
            word if word.starts_with(|c| in_word(c) || c == '(') => ": is a `*` missing?",
            _ => "",
        };
        return Err(Fault(format!("`{}` cannot come here{advice}", &text[token.clone()]), token));
    }
    let end = text.len()..text.len();
    parsed(text).ok_or_else(|| Fault("the formula ends too soon".to_owned(), end))
}

fn too_deep(at: Range<usize>) -> Fault {
    Fault(format!("the formula is nested past the limit of {MOST_DEPTH} operations"), at)
}

fn depth(node: &Node) -> usize {
    let own = usize::from(*node.operator() != Operator::RootNode);
    own + node.children().iter().map(depth).max().unwrap_or(0)
}

/// The place of each word, number and operator in ASCII text.
fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(|c| c != ' ')?;
        let rest = &text[start..];
        let pair = ["<=", ">=", "==", "!=", "&&", "||"].iter().any(|pair| rest.starts_with(pair));
        let word = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
        end = start + if pair { 2 } else { word.max(1) };
        Some(start..end)
    })
}

/// evalexpr leaves operators with missing operands for evaluation to find.
fn well_formed(node: &Node) -> bool {
    use Operator::*;
    let operands = match node.operator() {
        Const { .. } | VariableIdentifierRead { .. } => 0,
        RootNode | Neg | Not | FunctionIdentifier { .. } => 1,
        Add | Sub | Mul | Div | Exp | Eq | Neq | Gt | Lt | Geq | Leq | And | Or => 2,
        Tuple => node.children().len(),
        _ => return false,
    };
    let bracketed = |argument: &Node| *argument.operator() == RootNode;
    node.children().len() == operands
        && node.children().iter().all(well_formed)
        && (!matches!(node.operator(), FunctionIdentifier { .. }) || bracketed(&node.children()[0]))
}

struct Reader<'a> {
    text: &'a str,
    scope: Scope<'a>,
    totals: Vec<(Binary, Term)>,
}

impl Reader<'_> {
    /// A fault at the first of these tokens in the text, or else in all of it.
    fn fault(&self, message: impl Into<String>, at: &[&str]) -> Fault {
        let found = tokens(self.text).find(|token| at.contains(&&self.text[token.clone()]));
        Fault(message.into(), found.unwrap_or(0..self.text.len()))
    }

    fn unknown(&self, what: &str, name: &str, known: &[&str]) -> Fault {
        let distance =
            |known: &&&str| strsim::osa_distance(&known.to_lowercase(), &name.to_lowercase());
        let advice = match known.iter().min_by_key(distance).filter(|near| distance(near) <= 2) {
            _ if name.starts_with(|c: char| c.is_ascii_digit()) => "is a `*` missing?".to_owned(),
            Some(near) => format!("did you mean `{near}`? There are {}", known.join(", ")),
            None => format!("there are {}", known.join(", ")),
        };
        self.fault(format!("there is no {what} `{name}`: {advice}"), &[name])
    }

    fn terms(&mut self, of: &[Node]) -> Result<Box<[Term; 2]>, Fault> {
        Ok(Box::new([self.term(&of[0])?, self.term(&of[1])?]))
    }

    fn test(&mut self, node: &Node) -> Result<Test, Fault> {
        let of = node.children();
        let accepts = match node.operator() {
            Operator::RootNode => return self.test(&of[0]),
            Operator::Not => return Ok(Test::Not(Box::new(self.test(&of[0])?))),
            Operator::And => {
                return Ok(Test::And(Box::new([self.test(&of[0])?, self.test(&of[1])?])));
            }
            Operator::Or => {
                return Ok(Test::Or(Box::new([self.test(&of[0])?, self.test(&of[1])?])));
            }
            Operator::Eq => Ordering::is_eq,
            Operator::Neq => Ordering::is_ne,
            Operator::Lt => Ordering::is_lt,
            Operator::Leq => Ordering::is_le,
            Operator::Gt => Ordering::is_gt,
            Operator::Geq => Ordering::is_ge,
            _ => {
                self.term(node)?;
                return Err(self.fault("a comparison such as `<=` is needed", &["count"]));
            }
        };
        Ok(Test::Compare(accepts, self.terms(of)?))
    }

    fn term(&mut self, node: &Node) -> Result<Term, Fault> {
        let of = node.children();
        let function = match node.operator() {
            Operator::RootNode => return self.term(&of[0]),
            Operator::Const { value } => {
                let number = value.as_number().ok().filter(|number| number.is_finite());
                return number
                    .map(Term::Constant)
                    .ok_or_else(|| self.fault("a number is not finite", &[]));
            }
            Operator::VariableIdentifierRead { identifier } => return self.variable(identifier),
            Operator::FunctionIdentifier { identifier } => return self.call(identifier, &of[0]),
            Operator::Neg => return Ok(Term::Unary(Unary::Negate, Box::new(self.term(&of[0])?))),
            // evalexpr groups these from the left, and mathematics from the right.
            Operator::Exp if *of[0].operator() == Operator::Exp => {
                return Err(self.fault("a power of a power needs brackets", &["^"]));
            }
            Operator::Exp => Binary::Power,
            Operator::Add => Binary::Add,
            Operator::Sub => Binary::Subtract,
            Operator::Mul => Binary::Multiply,
            Operator::Div => Binary::Divide,
            Operator::Tuple => {
                return Err(self.fault("a comma is out of place; a decimal point is `.`", &[","]));
            }
            _ => {
                let message = "a comparison stands where a number is needed; join two with `&&`";
                return Err(self.fault(message, &["<", "<=", ">", ">=", "==", "!=", "!"]));
            }
        };
        Ok(Term::Binary(function, self.terms(of)?))
    }

    fn variable(&self, name: &str) -> Result<Term, Fault> {
        let Scope { shared, per_arm } = self.scope;
        let place = |names: &[&str]| names.iter().position(|&known| known == name);
        (place(shared).map(Term::Shared).or(place(per_arm).map(Term::PerArm)))
            .or((name == "pi").then_some(Term::Constant(std::f64::consts::PI)))
            .ok_or_else(|| self.unknown("name", name, &[per_arm, shared, &["pi"]].concat()))
    }

    fn total(&mut self, fold: Binary, term: Term) -> Term {
        self.totals.push((fold, term));
        Term::Shared(self.scope.shared.len() + self.totals.len() - 1)
    }

    fn call(&mut self, name: &str, brackets: &Node) -> Result<Term, Fault> {
        let inside = &brackets.children()[0];
        let arguments = match inside.operator() {
            Operator::Tuple => inside.children(),
            _ => brackets.children(),
        };
        let over_arms = !self.scope.per_arm.is_empty();
        let known = [&FUNCTIONS[..], if over_arms { &OVER_ARMS } else { &[] }].concat();
        if !known.contains(&name) {
            return Err(match self.variable(name) {
                Ok(_) => self.fault(format!("`{name}` is no function: is a `*` missing?"), &[name]),
                Err(_) => self.unknown("function", name, &known),
            });
        }
        let extreme = if name == "min" { Binary::Min } else { Binary::Max };
        let function = match (name, arguments) {
            ("abs", [_]) => Unary::Abs,
            ("sqrt", [_]) => Unary::Sqrt,
            ("log", [_]) => Unary::Log,
            ("exp", [_]) => Unary::Exp,
            ("count", [test]) => {
                let indicator = Term::Indicator(Box::new(self.test(test)?));
                return Ok(self.total(Binary::Add, indicator));
            }
            ("sum", [term]) => return self.term(term).map(|term| self.total(Binary::Add, term)),
            ("mean", [term]) => {
                let parts = [self.term(term)?, Term::Constant(1.0)];
                let totals = parts.map(|part| self.total(Binary::Add, part));
                return Ok(Term::Binary(Binary::Divide, Box::new(totals)));
            }
            ("min" | "max", [term]) if over_arms => {
                return self.term(term).map(|term| self.total(extreme, term));
            }
            ("min" | "max", [first, rest @ ..]) if !rest.is_empty() => {
                let first = self.term(first)?;
                return rest.iter().try_fold(first, |so_far, next| {
                    Ok(Term::Binary(extreme, Box::new([so_far, self.term(next)?])))
                });
            }
            ("min" | "max", _) => {
                return Err(self.fault(format!("`{name}` takes two or more numbers"), &[name]));
            }
            _ => return Err(self.fault(format!("`{name}` takes one argument"), &[name])),
        };
        Ok(Term::Unary(function, Box::new(self.term(&arguments[0])?)))
    }
}
