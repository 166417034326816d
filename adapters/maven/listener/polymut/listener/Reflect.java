package polymut.listener;

import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Reads Maven's and its plugins' objects, whose classes differ from version to version. */
public final class Reflect {
    private Reflect() {}

    /** The method with this name and number of parameters, at any visibility, or null. */
    public static Method method(Object target, String name, int parameters) {
        for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(name) && method.getParameterCount() == parameters) {
                    method.setAccessible(true);
                    return method;
                }
            }
        }
        return null;
    }

    @SuppressWarnings("unchecked")
    public static <T> T call(Object target, String name, Object... arguments) {
        Method method = method(target, name, arguments.length);
        if (method == null) {
            throw new IllegalStateException(target.getClass().getName() + " has no " + name);
        }
        try {
            return (T) method.invoke(target, arguments);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(name + " failed: " + failure.getCause(), failure);
        }
    }

    /** A field's value, or {@code otherwise} when it is null or this version lacks it. */
    @SuppressWarnings("unchecked")
    public static <T> T field(Object target, String name, T otherwise) {
        for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
            try {
                Field field = type.getDeclaredField(name);
                field.setAccessible(true);
                Object value = field.get(target);
                return value == null ? otherwise : (T) value;
            } catch (ReflectiveOperationException absent) {
                continue;
            }
        }
        return otherwise;
    }
}
