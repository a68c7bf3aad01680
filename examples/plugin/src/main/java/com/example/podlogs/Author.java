package com.example.podlogs;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The container that wrote a log, as the kubelet spells it in the log's path. */
record Author(String namespace, String pod, String uid, String container) {
  private static final Pattern KEY = Pattern.compile("/([^/_]+)_([^/_]+)_([^/_]+)/([^/]+)/.+");

  static Optional<Author> of(String key) {
    Matcher path = KEY.matcher(key);
    return path.matches()
        ? Optional.of(new Author(path.group(1), path.group(2), path.group(3), path.group(4)))
        : Optional.empty();
  }
}
