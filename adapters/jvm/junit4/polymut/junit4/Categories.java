package polymut.junit4;

import java.util.ArrayList;
import java.util.List;
import org.junit.experimental.categories.Category;
import org.junit.runner.Description;
import polymut.worker.Load;

/** The JUnit 4 categories that the build includes and excludes. */
final class Categories {
    private final List<Class<?>> included;
    private final List<Class<?>> excluded;

    Categories(Load load) throws ClassNotFoundException {
        included = read(load, "groups");
        excluded = read(load, "excludedGroups");
    }

    private static List<Class<?>> read(Load load, String setting) throws ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : load.suite.get(setting).texts()) {
            classes.add(load.loadClass(name.replaceFirst("\\.class$", "")));
        }
        return classes;
    }

    boolean areChosen() {
        return !included.isEmpty() || !excluded.isEmpty();
    }

    boolean allow(Class<?> type, Description test) {
        if (!areChosen()) {
            return true;
        }
        List<Class<?>> own = new ArrayList<>();
        add(test.getAnnotation(Category.class), own);
        add(type.getAnnotation(Category.class), own);
        add(test.getTestClass() == null ? null : test.getTestClass().getAnnotation(Category.class), own);
        return (included.isEmpty() || holdsAny(included, own)) && !holdsAny(excluded, own);
    }

    private static void add(Category category, List<Class<?>> own) {
        own.addAll(category == null ? List.of() : List.of(category.value()));
    }

    private static boolean holdsAny(List<Class<?>> chosen, List<Class<?>> own) {
        return chosen.stream().anyMatch(category -> own.stream().anyMatch(category::isAssignableFrom));
    }
}
