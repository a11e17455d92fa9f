//! This bot plays the games that its bot.toml names, or else Cöch, Coinche and Cego.
//! To make it stronger, improve `choose`.
//!
//! In Trick Arena's repository, the rules are in arena/games/coch/rules.md,
//! arena/games/coinche/rules.md and arena/games/cego/rules.md. Another game has its own sheet.
//! The messages are in docs/protocol.md. stdout is for replies: log with `eprintln!`.

mod json;

use json::Json;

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
