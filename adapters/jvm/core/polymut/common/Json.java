package polymut.common;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The JSON that polymut writes and reads. No library is used, since the class path is the user's. */
public final class Json {
    private final Object value;

    private Json(Object value) {
        this.value = value;
    }

    public static Json parse(String text) {
        return new Json(new Parser(text).value());
    }

    public Json get(String key) {
        return new Json(((Map<?, ?>) value).get(key));
    }

    public boolean isNull() {
        return value == null;
    }

    public boolean flag() {
        return Boolean.TRUE.equals(value);
    }

    public long number() {
        return (Long) value;
    }

    public int index() {
        return Math.toIntExact(number());
    }

    public String text() {
        return (String) value;
    }

    public List<Json> list() {
        List<Json> items = new ArrayList<>();
        for (Object item : (List<?>) value) {
            items.add(new Json(item));
        }
        return items;
    }

    @SuppressWarnings("unchecked")
    public List<String> texts() {
        return (List<String>) value;
    }

    @SuppressWarnings("unchecked")
    public Map<String, String> textsByKey() {
        return (Map<String, String>) value;
    }

    /** A copy of an object, which is empty for null. */
    public Fields fields() {
        Fields copy = new Fields();
        if (value != null) {
            ((Map<?, ?>) value).forEach((key, item) -> copy.put((String) key, item));
        }
        return copy;
    }

    /** Writes maps, collections, numbers, booleans and null as such, and anything else as a string. */
    public static String write(Object value) {
        StringBuilder out = new StringBuilder();
        write(value, out);
        return out.toString();
    }

    private static void write(Object value, StringBuilder out) {
        String comma = "";
        if (value instanceof Map) {
            out.append('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                quote(entry.getKey().toString(), out.append(comma));
                write(entry.getValue(), out.append(':'));
                comma = ",";
            }
            out.append('}');
        } else if (value instanceof Collection) {
            out.append('[');
            for (Object item : (Collection<?>) value) {
                write(item, out.append(comma));
                comma = ",";
            }
            out.append(']');
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            out.append(value);
        } else {
            quote(value.toString(), out);
        }
    }

    private static void quote(String text, StringBuilder out) {
        out.append('"');
        for (char letter : text.toCharArray()) {
            if (letter < ' ' || letter == '"' || letter == '\\') {
                out.append("\\u").append(Integer.toHexString(0x10000 | letter), 1, 5);
            } else {
                out.append(letter);
            }
        }
        out.append('"');
    }

    /** Reads compact JSON whose numbers are whole. */
    private static final class Parser {
        private final char[] text;
        private int at;

        Parser(String text) {
            this.text = (text + ",").toCharArray();
        }

        Object value() {
            if (takes('"')) {
                return string();
            } else if (takes('[')) {
                List<Object> items = new ArrayList<>();
                while (!takes(']')) {
                    items.add(value());
                    takes(',');
                }
                return items;
            } else if (takes('{')) {
                Map<Object, Object> entries = new LinkedHashMap<>();
                while (!takes('}')) {
                    Object key = value();
                    takes(':');
                    entries.put(key, value());
                    takes(',');
                }
                return entries;
            }
            int start = at;
            while (",]}".indexOf(text[at]) < 0) {
                at++;
            }
            String word = new String(text, start, at - start);
            if ("null".equals(word)) {
                return null;
            }
            return Character.isLetter(text[start]) ? (Object) Boolean.valueOf(word) : (Object) Long.valueOf(word);
        }

        private String string() {
            StringBuilder out = new StringBuilder();
            while (!takes('"')) {
                if (!takes('\\')) {
                    out.append(text[at++]);
                } else if (takes('u')) {
                    out.append((char) Integer.parseInt(new String(text, at, 4), 16));
                    at += 4;
                } else {
                    out.append("\b\f\n\r\t\"\\/".charAt("bfnrt\"\\/".indexOf(text[at++])));
                }
            }
            return out.toString();
        }

        private boolean takes(char letter) {
            boolean isNext = text[at] == letter;
            at += isNext ? 1 : 0;
            return isNext;
        }
    }
}
