package polymut.platform;

import java.util.ArrayList;
import java.util.List;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import polymut.worker.NameFilter;

/** Applies the build's filter of names to what discovery finds. */
final class ByName implements PostDiscoveryFilter {
    private final NameFilter filter;

    ByName(NameFilter filter) {
        this.filter = filter;
    }

    @Override
    public FilterResult apply(TestDescriptor node) {
        return FilterResult.includedIf(node.isRoot() || !node.getChildren().isEmpty() || allows(node));
    }

    private boolean allows(TestDescriptor leaf) {
        List<String> classes = new ArrayList<>();
        for (TestDescriptor node = leaf; node != null; node = node.getParent().orElse(null)) {
            TestSource source = node.getSource().orElse(null);
            if (source instanceof ClassSource) {
                classes.add(((ClassSource) source).getClassName());
            }
        }
        TestSource source = leaf.getSource().orElse(null);
        if (source instanceof MethodSource) {
            classes.add(0, ((MethodSource) source).getClassName());
            return filter.allows(classes, ((MethodSource) source).getMethodName());
        }
        boolean isAllowed = !classes.isEmpty() && filter.allows(classes, null);
        if (!isAllowed && !(source instanceof ClassSource)) {
            throw new IllegalStateException("versions of Gradle differ on how to filter " + leaf.getUniqueId());
        }
        return isAllowed;
    }
}
