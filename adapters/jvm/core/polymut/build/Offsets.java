package polymut.build;

import java.util.Arrays;

/** Converts between javac's offsets, in UTF-16 units, and polymut's, in UTF-8 bytes. */
final class Offsets {
    private final int[] bytes;

    Offsets(String text) {
        char[] letters = text.toCharArray();
        bytes = new int[letters.length + 1];
        for (int at = 0; at < letters.length; at++) {
            char letter = letters[at];
            bytes[at + 1] = bytes[at] + (letter < 0x80 ? 1 : letter < 0x800 || Character.isSurrogate(letter) ? 2 : 3);
        }
    }

    int toBytes(int units) {
        return bytes[Math.min(units, bytes.length - 1)];
    }

    int toUnits(int offset) {
        return Arrays.binarySearch(bytes, offset);
    }
}
