package polymut.worker;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import polymut.Switches;
import polymut.common.Json;

/** Sets the switches, in this JVM and for its children, and learns what the children visit. */
final class Board {
    private static final int FIRST_ENTRY = Integer.parseInt(System.getenv("POLYMUT_ENTRIES"));

    private final File visits = Switches.CHILD_VISITS.toFile();
    private final RandomAccessFile settings = new RandomAccessFile(Switches.SETTINGS.toFile(), "rw");
    private final List<Integer> on = new ArrayList<>();
    private int visitsRead;
    private boolean hasHadChildren;

    Board() throws IOException {
        visitsRead = (int) visits.length();
    }

    void set(List<Json> switches, long turns) throws IOException {
        clear();
        childVisits();
        StringBuilder text =
                new StringBuilder().append(Switches.ARMS.length).append(' ').append(turns);
        for (Json pair : switches) {
            int site = pair.list().get(0).index();
            on.add(site);
            Switches.VISITS[site] = 0;
            Switches.ARMS[site] = pair.list().get(1).index();
            text.append(' ').append(site).append(' ').append(Switches.ARMS[site]);
        }
        Arrays.fill(Switches.VISITS, FIRST_ENTRY, Switches.VISITS.length, 0);
        settings.seek(0);
        settings.write(text.toString().getBytes(StandardCharsets.UTF_8));
        settings.setLength(text.length());
        Switches.turns = 0;
        Switches.hasLooped = false;
        Switches.limit = turns;
    }

    void clear() {
        for (int site : on) {
            Switches.ARMS[site] = 0;
        }
        on.clear();
        Switches.limit = Long.MAX_VALUE;
    }

    List<Integer> sitesOn() {
        return on;
    }

    /** The entries that have been visited since the switches were set, here or among these sites of children. */
    List<Integer> entered(List<Integer> inChildren) {
        List<Integer> entries = new ArrayList<>(inChildren);
        entries.removeIf(site -> site < FIRST_ENTRY);
        for (int site = FIRST_ENTRY; site < Switches.VISITS.length; site++) {
            if (Switches.VISITS[site] != 0) {
                entries.add(site);
            }
        }
        return entries;
    }

    /** The sites that children have visited since this was last asked. */
    List<Integer> childVisits() {
        List<Integer> sites = new ArrayList<>();
        if (visits.length() > visitsRead) {
            hasHadChildren = true;
            try {
                String text = Files.readString(visits.toPath());
                for (String line : text.substring(visitsRead).split("\n")) {
                    sites.add(Integer.valueOf(line));
                }
                visitsRead = text.length();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
            Switches.hasLooped |= sites.removeAll(List.of(Switches.LOOPED));
        }
        return sites;
    }

    /** A child that outlives its load would keep that load's switches. */
    void endChildren() {
        if (hasHadChildren) {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        }
    }
}
