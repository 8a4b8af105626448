package dev.jdbcgovernor.internal.rules.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Collections;
import java.util.Set;

/** Who may do what with a file. */
final class FileAccess {
  private FileAccess() {}

  /** Root may write anything, but a file that nobody is permitted to write is meant to stay. */
  static boolean isWritable(Path path) throws IOException {
    var posix = Files.getFileAttributeView(path, PosixFileAttributeView.class);
    return Files.isWritable(path)
        && (posix == null
            || !Collections.disjoint(
                posix.readAttributes().permissions(),
                Set.of(OWNER_WRITE, GROUP_WRITE, OTHERS_WRITE)));
  }

  /** Gives a file the permissions of another and, where we are allowed to, its group and owner. */
  static void copy(Path from, Path to) throws IOException {
    var posix = Files.getFileAttributeView(to, PosixFileAttributeView.class, NOFOLLOW_LINKS);
    var acl = Files.getFileAttributeView(to, AclFileAttributeView.class, NOFOLLOW_LINKS);
    if (posix != null) {
      PosixFileAttributes original = Files.readAttributes(from, PosixFileAttributes.class);
      posix.setPermissions(original.permissions());
      try {
        posix.setGroup(original.group());
        posix.setOwner(original.owner());
      } catch (FileSystemException expected) {
        // Only a member may choose a group, and only root an owner.
      }
    } else if (acl != null) {
      acl.setAcl(Files.getFileAttributeView(from, AclFileAttributeView.class).getAcl());
    }
  }
}
