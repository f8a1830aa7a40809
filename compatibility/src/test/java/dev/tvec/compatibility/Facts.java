package dev.tvec.compatibility;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** What is true of a build, one line each. A later build may add facts, but must keep these. */
final class Facts {
  /** Follows a type for which users write, or may write, every abstract method. */
  static final String IMPLEMENTABLE = " is implementable";

  /** Stands between such a type and one of those methods. */
  static final String DEMANDS = " demands ";

  private final SortedSet<String> promised = new TreeSet<>();
  private final Set<String> implied = new HashSet<>();

  void promise(String fact) {
    promised.add(fact);
  }

  /** Adds a fact that follows from others, as an inherited method does, and so needs no record. */
  void imply(String fact) {
    implied.add(fact);
  }

  SortedSet<String> promised() {
    return promised;
  }

  /** Every way in which this build breaks a program written against the {@code released} facts. */
  List<String> breaches(Collection<String> released) {
    List<String> breaches = new ArrayList<>();
    for (String fact : released) {
      // Demands are the one kind of fact that may go, and may not come.
      if (!fact.contains(DEMANDS) && !promised.contains(fact) && !implied.contains(fact)) {
        breaches.add("gone or changed: " + fact);
      }
    }
    for (String fact : promised) {
      int end = fact.indexOf(DEMANDS);
      if (end >= 0
          && released.contains(fact.substring(0, end) + IMPLEMENTABLE)
          && !released.contains(fact)) {
        breaches.add("newly abstract: " + fact);
      }
    }
    return breaches;
  }
}
