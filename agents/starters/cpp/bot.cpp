// A bot for Cöch, Coinche and Cego, unless a line above or a bot.toml names other games.
// To make it stronger, improve `choose`. std::cout is for replies: log to std::cerr.
//
// The rules and the messages are on the contest's site, at start.html. In Trick Arena's
// repository, they are in arena/games/coch/rules.md, arena/games/coinche/rules.md,
// arena/games/cego/rules.md and docs/protocol.md. `arena games GAME` prints any game's.

#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

struct Json {
    enum Kind { Null, Bool, Number, Text, Array, Object } kind = Null;
    double number = 0;       // A number's value is here, and true is stored as 1.
    std::string text;        // A string's text is here in UTF-8.
    std::vector<Json> items; // An array's or an object's items are here.
    std::string key;         // An item of an object has its key here.

    // Returns the item at a key, or a Null if it is missing, so lookups can nest.
    const Json &operator[](std::string_view name) const;
    std::vector<std::string> texts() const;
};

struct View {
    std::string game; // "coch", "coinche" or "cego"
    int seat;
    std::string phase;              // "auction", "exchange" or "play"
    std::vector<std::string> hand;  // your cards, such as {"7S", "10H"}
    std::vector<std::string> legal; // in an auction, the most passive action comes first
    const std::vector<Json> &trick; // the [seat, card] pairs in this trick so far
    const Json &contract;           // the standing bid, or of kind Json::Null
    const Json &request;            // all the rest, as in view.request["totals"]

    double allowed_seconds; // the most that this move may take
    double average_seconds; // keep the mean of your moves below this
};

std::mt19937 generator;

// Returns one of the `legal` actions.
std::string choose(const View &view) {
    if (view.phase == "auction") return view.legal[0];
    return view.legal[generator() % view.legal.size()];
}

// Receives each event once, in order. Record here which cards have been played.
void note(const Json &event) {
    if (event["type"].text == "board") {
        generator.seed(unsigned(event["seed"].number)); // So that a match can be repeated.
    }
}

// The rest speaks the protocol and reads JSON. You should not need to change it.

const Json &Json::operator[](std::string_view name) const {
    static const Json missing;
    for (const Json &item : items) {
        if (item.key == name) return item;
    }
    return missing;
}

std::vector<std::string> Json::texts() const {
    std::vector<std::string> all;
    for (const Json &item : items) all.push_back(item.text);
    return all;
}

class Parser {
public:
    // Parses the text, or throws if it is not JSON.
    static Json parse(const std::string &text) {
        Parser parser;
        parser.rest = text;
        Json whole = parser.value();
        parser.skip_space();
        require(parser.rest.empty());
        return whole;
    }

private:
    std::string_view rest;

    Json value() {
        Json json;
        if (take("{")) return items(Json::Object, "}");
        if (take("[")) return items(Json::Array, "]");
        if (take("null")) return json;
        if (take("\"")) {
            json.kind = Json::Text;
            json.text = string();
        } else if (bool is_true = take("true"); is_true || take("false")) {
            json.kind = Json::Bool;
            json.number = is_true;
        } else {
            char *end;
            json.kind = Json::Number;
            json.number = std::strtod(rest.data(), &end);
            require(end > rest.data());
            advance(end - rest.data());
        }
        return json;
    }

    Json items(Json::Kind kind, std::string_view closer) {
        Json whole;
        whole.kind = kind;
        while (!take(closer)) {
            require(whole.items.empty() || take(","));
            std::string key;
            if (kind == Json::Object) {
                require(take("\""));
                key = string();
                require(take(":"));
            }
            whole.items.push_back(value());
            whole.items.back().key = key;
        }
        return whole;
    }

    // Reads a string whose opening quote has been consumed.
    std::string string() {
        const std::string_view escapes = "\"\\/bfnrt", meanings = "\"\\/\b\f\n\r\t";
        std::string text;
        for (char next; (next = advance(1)[0]) != '"';) {
            if (next != '\\') {
                text += next;
            } else if ((next = advance(1)[0]) == 'u') {
                text += unicode();
            } else {
                require(escapes.find(next) != escapes.npos);
                text += meanings[escapes.find(next)];
            }
        }
        return text;
    }

    // Turns what follows a \u into UTF-8.
    std::string unicode() {
        unsigned code = hex();
        if (code >= 0xD800 && code < 0xDC00 && rest.starts_with("\\u")) { // A surrogate pair.
            advance(2);
            code = 0x10000 + ((code & 0x3FF) << 10) + (hex() & 0x3FF);
        }
        int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        std::string bytes(1, char("\x00\xC0\xE0\xF0"[more] | code >> 6 * more));
        while (more--) bytes += char(0x80 | (code >> 6 * more & 0x3F));
        return bytes;
    }

    unsigned hex() {
        std::string digits(advance(4));
        require(digits.find_first_not_of("0123456789abcdefABCDEF") == digits.npos);
        return std::stoul(digits, nullptr, 16);
    }

    // Skips white space, then consumes `token` if it is next, and returns whether it was.
    bool take(std::string_view token) {
        skip_space();
        bool found = rest.starts_with(token);
        if (found) advance(token.size());
        return found;
    }

    void skip_space() {
        while (rest.substr(0, 1).find_first_of(" \t\r\n") == 0) advance(1);
    }

    std::string_view advance(size_t bytes) {
        require(bytes <= rest.size());
        std::string_view passed = rest.substr(0, bytes);
        rest.remove_prefix(bytes);
        return passed;
    }

    static void require(bool holds) {
        if (!holds) throw std::invalid_argument("cannot read JSON");
    }
};

void reply(const Json &hello, const Json &request) {
    // In a contest that sets no average, both times are move_seconds.
    auto seconds = [&](const Json &given) {
        return (given.kind == Json::Number ? given : hello["move_seconds"]).number;
    };
    for (const Json &event : request["events"].items) note(event);
    std::string action = choose({
        .game = hello["game"].text,
        .seat = int(hello["seat"].number),
        .phase = request["phase"].text,
        .hand = request["hand"].texts(),
        .legal = request["legal"].texts(),
        .trick = request["trick"].items,
        .contract = request["contract"],
        .request = request,
        .allowed_seconds = seconds(request["allowed_seconds"]),
        .average_seconds = seconds(hello["average_seconds"]),
    });
    long id = long(request["id"].number);
    std::cout << "{\"id\":" << id << ",\"action\":" << std::quoted(action) << "}" << std::endl;
}

int main() {
    Json hello;
    for (std::string line; std::getline(std::cin, line);) {
        Json message = Parser::parse(line);
        if (message["type"].text == "hello") {
            hello = message;
            std::cout << "{\"type\":\"ready\"}" << std::endl;
        } else if (message["type"].text == "act") {
            reply(hello, message);
        }
    }
    return 0;
}
