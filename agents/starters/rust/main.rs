//! A bot for Cöch, Coinche and Cego, unless a line above or a bot.toml names other games.
//! To make it stronger, improve `choose`. stdout is for replies: log with `eprintln!`.
//!
//! The rules and the messages are on the contest's site, at start.html. In Trick Arena's
//! repository, they are in arena/games/coch/rules.md, arena/games/coinche/rules.md,
//! arena/games/cego/rules.md and docs/protocol.md. `arena games GAME` prints any game's.

use std::collections::BTreeMap;
use std::ops::Index;

#[derive(Default)]
struct Bot {
    hello: Json,
    random_state: u64,
}

impl Bot {
    /// Returns one of the `legal` actions. In an auction, the most passive action comes first.
    #[allow(unused_variables)]
    fn choose<'a>(&mut self, request: &'a Json) -> &'a str {
        let game = self.hello["game"].text(); // "coch", "coinche" or "cego"
        let seat = self.hello["seat"].number() as usize;
        let phase = request["phase"].text(); // "auction", "exchange" or "play"
        let hand = request["hand"].texts(); // such as ["7S", "10H"]
        let legal = request["legal"].texts();
        let trick = request["trick"].items(); // the [seat, card] pairs so far
        let contract = &request["contract"]; // the standing bid, or Json::Null
        let allowed_seconds = self.seconds(&request["allowed_seconds"]); // for this move
        let average_seconds = self.seconds(&self.hello["average_seconds"]); // for their mean

        if phase == "auction" {
            return legal[0];
        }
        legal[self.random_below(legal.len())]
    }

    /// Returns a time, or move_seconds in a contest that sets no average.
    fn seconds(&self, given: &Json) -> f64 {
        match given {
            Json::Null => self.hello["move_seconds"].number(),
            _ => given.number(),
        }
    }

    /// Receives each event once, in order. Record here which cards have been played.
    fn note(&mut self, event: &Json) {
        if event["type"].text() == "board" {
            self.random_state = event["seed"].number() as u64; // So that a match can be repeated.
        }
    }

    /// Returns a random integer below `bound`, since the standard library has no generator.
    fn random_below(&mut self, bound: usize) -> usize {
        let scrambled = self.random_state.wrapping_mul(6364136223846793005);
        self.random_state = scrambled.wrapping_add(1);
        (self.random_state >> 33) as usize % bound
    }
}

// The rest speaks the protocol and reads JSON. You should not need to change it.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut bot = Bot::default();
    for line in std::io::stdin().lines() {
        let message = Json::parse(&line?).ok_or("cannot read JSON")?;
        match message["type"].text() {
            "hello" => {
                bot.hello = message;
                println!(r#"{{"type":"ready"}}"#);
            }
            "act" => {
                for event in message["events"].items() {
                    bot.note(event);
                }
                let (id, action) = (message["id"].number(), bot.choose(&message));
                println!(r#"{{"id":{id},"action":"{action}"}}"#);
            }
            _ => {}
        }
    }
    Ok(())
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    Array(Vec<Json>),
    Object(BTreeMap<String, Json>),
}

/// `number`, `text`, `items` and `texts` panic on a value of another kind.
impl Json {
    pub fn parse(text: &str) -> Option<Json> {
        let mut parser = Parser { rest: text };
        let whole = parser.value()?;
        parser.rest.trim().is_empty().then_some(whole)
    }

    pub fn number(&self) -> f64 {
        match self {
            Json::Number(number) => *number,
            other => panic!("{other:?} is not a number"),
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Json::Text(text) => text,
            other => panic!("{other:?} is not a string"),
        }
    }

    pub fn items(&self) -> &[Json] {
        match self {
            Json::Array(items) => items,
            other => panic!("{other:?} is not an array"),
        }
    }

    pub fn texts(&self) -> Vec<&str> {
        self.items().iter().map(Json::text).collect()
    }
}

/// `value["key"]` is `Json::Null` if there is no such key.
impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        match self {
            Json::Object(fields) => fields.get(key).unwrap_or(&Json::Null),
            _ => &Json::Null,
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn value(&mut self) -> Option<Json> {
        if self.take("{") {
            self.object().map(Json::Object)
        } else if self.take("[") {
            self.array().map(Json::Array)
        } else if self.take("\"") {
            self.string().map(Json::Text)
        } else if self.take("true") {
            Some(Json::Bool(true))
        } else if self.take("false") {
            Some(Json::Bool(false))
        } else if self.take("null") {
            Some(Json::Null)
        } else {
            let end = self.rest.find(|next| !"+-.0123456789eE".contains(next));
            let digits = self.advance(end.unwrap_or(self.rest.len()))?;
            digits.parse().ok().map(Json::Number)
        }
    }

    fn object(&mut self) -> Option<BTreeMap<String, Json>> {
        let mut fields = BTreeMap::new();
        while !self.take("}") {
            if !fields.is_empty() {
                self.expect(",")?;
            }
            self.expect("\"")?;
            let key = self.string()?;
            self.expect(":")?;
            fields.insert(key, self.value()?);
        }
        Some(fields)
    }

    fn array(&mut self) -> Option<Vec<Json>> {
        let mut items = Vec::new();
        while !self.take("]") {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(self.value()?);
        }
        Some(items)
    }

    /// Reads a string whose opening quote has been consumed. It collects UTF-16 units, since an
    /// escape can be half of a surrogate pair.
    fn string(&mut self) -> Option<String> {
        let mut units = Vec::new();
        loop {
            let plain = self.rest.find(['"', '\\'])?;
            units.extend(self.advance(plain)?.encode_utf16());
            if self.advance(1)? == "\"" {
                return Some(String::from_utf16_lossy(&units));
            }
            units.push(match self.advance(1)? {
                "u" => u16::from_str_radix(self.advance(4)?, 16).ok()?,
                letter => b"\"\\/\x08\x0c\n\r\t"["\"\\/bfnrt".find(letter)?].into(),
            });
        }
    }

    /// Skips white space, then consumes `token` if it is next, and returns whether it was.
    fn take(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.starts_with(token) && self.advance(token.len()).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.take(token).then_some(())
    }

    fn advance(&mut self, bytes: usize) -> Option<&str> {
        let passed = self.rest.get(..bytes)?;
        self.rest = &self.rest[bytes..];
        Some(passed)
    }
}
