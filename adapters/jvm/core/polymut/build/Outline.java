package polymut.build;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A file's text and its methods' bodies, each of which compiles or fails whatever the others hold. */
final class Outline {
    final String text;
    final Offsets offsets;
    /** By where each starts. */
    final NavigableMap<Integer, Body> bodies = new TreeMap<>();

    /** The span of one body, braces included. */
    static final class Body {
        final int start;
        final int end;
        final boolean isConstructor;

        Body(int start, int end, boolean isConstructor) {
            this.start = start;
            this.end = end;
            this.isConstructor = isConstructor;
        }
    }

    Outline(Analysed file) {
        text = file.text;
        offsets = file.offsets;
        add(file, file.tree.getTypeDecls());
    }

    private void add(Analysed file, List<? extends Tree> members) {
        for (Tree member : members) {
            Tree body = member instanceof MethodTree ? ((MethodTree) member).getBody() : null;
            if (member instanceof ClassTree) {
                add(file, ((ClassTree) member).getMembers());
            } else if (file.isWritten(body) && text.charAt(file.start(body)) == '{') {
                boolean isConstructor = ((MethodTree) member).getReturnType() == null;
                bodies.put(file.start(body), new Body(file.start(body), file.end(body), isConstructor));
            }
        }
    }

    /** The body that holds a span, or null. */
    Body bodyAt(int start, int end) {
        Map.Entry<Integer, Body> before = bodies.floorEntry(start);
        return before != null && end <= before.getValue().end ? before.getValue() : null;
    }
}
