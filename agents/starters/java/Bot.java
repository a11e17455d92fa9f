// This bot plays the games that its bot.toml names, or else Cöch, Coinche and Cego.
// To make it stronger, improve `choose`.
//
// In Trick Arena's repository, the rules are in arena/games/coch/rules.md,
// arena/games/coinche/rules.md and arena/games/cego/rules.md. Another game has its own sheet.
// The messages are in docs/protocol.md. System.out is for replies: log to System.err.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;

public class Bot {
    private final Random random = new Random(0);
    private final String game; // "coch", "coinche" or "cego"
    private final int seat;
    private final double moveSeconds;
    private final double averageSeconds; // Keep the mean of your moves below this.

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
