// A bot for Cöch, Coinche and Cego, unless a line above or a bot.toml names other games.
// To make it stronger, improve `choose`. System.out is for replies: log to System.err.
//
// The rules and the messages are on the contest's site, at start.html. In Trick Arena's
// repository, they are in arena/games/coch/rules.md, arena/games/coinche/rules.md,
// arena/games/cego/rules.md and docs/protocol.md. `arena games GAME` prints any game's.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

public class Bot {
    private final Random random = new Random(0);
    private final String game; // "coch", "coinche" or "cego"
    private final int seat;
    private final double moveSeconds;
    private final double averageSeconds; // Keep the mean of your moves below this.

    /** Returns one of the `legal` actions. In an auction, the most passive action comes first. */
    String choose(Json request) {
        String phase = request.get("phase").text(); // "auction", "exchange" or "play"
        List<String> hand = request.get("hand").texts(); // such as ["7S", "10H"]
        List<String> legal = request.get("legal").texts();
        List<Json> trick = request.get("trick").items(); // the [seat, card] pairs so far
        Json contract = request.get("contract"); // the standing bid, unless it isNull()
        double allowedSeconds = seconds(request.get("allowed_seconds")); // for this move

        if (phase.equals("auction")) return legal.get(0);
        return legal.get(random.nextInt(legal.size()));
    }

    /** Receives each event once, in order. Record here which cards have been played. */
    void note(Json event) {
        if (event.get("type").text().equals("board")) {
            random.setSeed(event.get("seed").integer()); // So that a match can be repeated.
        }
    }

    // The rest speaks the protocol and reads JSON. You should not need to change it.

    Bot(Json hello) {
        game = hello.get("game").text();
        seat = hello.get("seat").integer();
        moveSeconds = hello.get("move_seconds").number();
        averageSeconds = seconds(hello.get("average_seconds"));
    }

    /** Returns a time, or move_seconds in a contest that sets no average. */
    private double seconds(Json given) {
        return given.isNull() ? moveSeconds : given.number();
    }

    public static void main(String[] arguments) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        Bot bot = null;
        for (String line; (line = input.readLine()) != null; ) {
            Json message = Json.parse(line);
            String type = message.get("type").text();
            if (type.equals("hello")) {
                bot = new Bot(message);
                System.out.println("{\"type\":\"ready\"}");
            } else if (type.equals("act")) {
                for (Json event : message.get("events").items()) bot.note(event);
                int id = message.get("id").integer();
                String action = bot.choose(message);
                System.out.println("{\"id\":" + id + ",\"action\":\"" + action + "\"}");
            }
            System.out.flush();
        }
    }
}

/** This class reads JSON. */
final class Json {
    private static final Json NULL = new Json(null);

    /** The value is null, a Boolean, a Double, a String, or a List or Map of Json. */
    final Object value;

    private Json(Object value) {
        this.value = value;
    }

    static Json parse(String text) {
        Parser parser = new Parser(text);
        Json whole = parser.value();
        parser.require(text.substring(parser.at).isBlank());
        return whole;
    }

    /** Returns the key's value, or a value that isNull() if the key is missing or this is null. */
    Json get(String key) {
        return isNull() ? NULL : fields().getOrDefault(key, NULL);
    }

    Json get(int index) { return items().get(index); }
    boolean isNull() { return value == null; }
    boolean bool() { return (Boolean) value; }
    double number() { return (Double) value; }
    int integer() { return (int) number(); }
    String text() { return (String) value; }

    @SuppressWarnings("unchecked")
    List<Json> items() { return (List<Json>) value; }

    @SuppressWarnings("unchecked")
    Map<String, Json> fields() { return (Map<String, Json>) value; }

    List<String> texts() {
        List<String> texts = new ArrayList<>();
        for (Json item : items()) texts.add(item.text());
        return texts;
    }

    @Override
    public String toString() { return String.valueOf(value); }

    private static final class Parser {
        private final String text;
        private int at;

        Parser(String text) {
            this.text = text;
        }

        Json value() {
            if (take("{")) return new Json(object());
            if (take("[")) return new Json(array());
            if (take("\"")) return new Json(string());
            if (take("true")) return new Json(true);
            if (take("false")) return new Json(false);
            if (take("null")) return NULL;
            int start = at;
            while (nextIsIn("+-.0123456789eE")) at++;
            require(at > start);
            return new Json(Double.valueOf(text.substring(start, at)));
        }

        private Map<String, Json> object() {
            Map<String, Json> fields = new LinkedHashMap<>();
            while (!take("}")) {
                require((fields.isEmpty() || take(",")) && take("\""));
                String key = string();
                require(take(":"));
                fields.put(key, value());
            }
            return fields;
        }

        private List<Json> array() {
            List<Json> items = new ArrayList<>();
            while (!take("]")) {
                require(items.isEmpty() || take(","));
                items.add(value());
            }
            return items;
        }

        /** Reads a string whose opening quote has been consumed. */
        private String string() {
            StringBuilder string = new StringBuilder();
            for (char next; (next = next()) != '"'; ) {
                string.append(next == '\\' ? escaped() : next);
            }
            return string.toString();
        }

        private char escaped() {
            char letter = next();
            if (letter == 'u') {
                char[] digits = {next(), next(), next(), next()};
                return (char) Integer.parseInt(new String(digits), 16);
            }
            int place = "\"\\/bfnrt".indexOf(letter);
            require(place >= 0);
            return "\"\\/\b\f\n\r\t".charAt(place);
        }

        /** Skips white space, then consumes `token` if it is next, and returns whether it was. */
        private boolean take(String token) {
            while (nextIsIn(" \t\r\n")) at++;
            boolean found = text.startsWith(token, at);
            if (found) at += token.length();
            return found;
        }

        private boolean nextIsIn(String characters) {
            return at < text.length() && characters.indexOf(text.charAt(at)) >= 0;
        }

        private char next() {
            require(at < text.length());
            return text.charAt(at++);
        }

        void require(boolean holds) {
            if (!holds) throw new IllegalArgumentException("cannot read JSON at offset " + at);
        }
    }
}
