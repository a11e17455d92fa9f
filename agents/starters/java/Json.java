import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** This class reads JSON. You should not need to change this file. */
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
