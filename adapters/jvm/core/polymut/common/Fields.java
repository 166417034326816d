package polymut.common;

import java.util.LinkedHashMap;

/** A JSON object, for {@link Json#write}. */
public final class Fields extends LinkedHashMap<String, Object> {
    private static final long serialVersionUID = 1;

    public Fields with(String key, Object value) {
        put(key, value);
        return this;
    }
}
