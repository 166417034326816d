package polymut.worker;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Reads the constant fields of a class file, whose values javac copies into other classes. */
final class Constants {
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int STRING = 8;
    /** The size of each other kind of entry in the constant pool, by its tag. */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private static final int PRIVATE = 2;

    private Constants() {}

    /** By name, but for the private ones. */
    static Map<String, Object> of(byte[] classFile) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(classFile));
        in.skipBytes(8);
        Object[] pool = pool(in);
        in.skipBytes(6);
        in.skipBytes(2 * in.readUnsignedShort());
        Map<String, Object> constants = new HashMap<>();
        for (int fields = in.readUnsignedShort(); fields > 0; fields--) {
            boolean isPrivate = (in.readUnsignedShort() & PRIVATE) != 0;
            String name = (String) pool[in.readUnsignedShort()];
            in.skipBytes(2);
            for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
                boolean isValue = "ConstantValue".equals(pool[in.readUnsignedShort()]);
                int length = in.readInt();
                if (isValue && !isPrivate) {
                    Object value = pool[in.readUnsignedShort()];
                    constants.put(name, value instanceof Integer ? pool[(Integer) value] : value);
                } else {
                    in.skipBytes(length);
                }
            }
        }
        return constants;
    }

    /** Text as a String, a string constant as the Integer index of its text, and the rest as a Long of its bits. */
    private static Object[] pool(DataInputStream in) throws IOException {
        Object[] pool = new Object[in.readUnsignedShort()];
        int index = 1;
        while (index < pool.length) {
            int tag = in.readUnsignedByte();
            long bits = 0;
            for (int left = SIZES[tag]; left > 0; left--) {
                bits = bits << 8 | in.readUnsignedByte();
            }
            pool[index] = tag == UTF8 ? in.readUTF() : tag == STRING ? (Object) (int) bits : (Object) bits;
            index += tag == LONG || tag == DOUBLE ? 2 : 1;
        }
        return pool;
    }
}
