package dev.tidetable.internal.runtime.flink.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.state.CheckpointStateOutputStream;
import org.apache.flink.runtime.state.CheckpointedStateScope;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;
import org.apache.flink.runtime.state.storage.FileSystemCheckpointStorage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChecksumStorageTest {
  @Test
  void stateTooSmallForAFileHasAChecksumOfItsOwn(@TempDir Path dir) throws IOException {
    byte[] state = new byte[100];
    new Random(7).nextBytes(state);
    ByteStreamStateHandle small;
    try (CheckpointStateOutputStream out =
        ChecksumStorage.around(new FileSystemCheckpointStorage(dir.toUri()))
            .createCheckpointStorage(new JobID())
            .initializeLocationForCheckpoint(1)
            .createCheckpointStateOutputStream(CheckpointedStateScope.EXCLUSIVE)) {
      out.write(state);
      small = (ByteStreamStateHandle) out.closeAndGetHandle();
    }
    assertThat(small.getData()).startsWith(state);
    StateFiles.requireIntact(small);

    for (int bit = 0; bit < state.length * Byte.SIZE; bit++) {
      byte[] damaged = small.getData().clone();
      damaged[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
      assertThatThrownBy(() -> StateFiles.requireIntact(new ByteStreamStateHandle("", damaged)))
          .hasMessageContaining("is damaged");
    }
  }
}
