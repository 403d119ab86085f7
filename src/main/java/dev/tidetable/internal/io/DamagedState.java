package dev.tidetable.internal.io;

import dev.tidetable.table.TidetableException;

/** A stored file that is no longer as it was written. Only a start can tell the ways on. */
public final class DamagedState extends TidetableException {
  private static final long serialVersionUID = 1;

  private final String finding;

  /** {@code sign} says how the damage shows. */
  public DamagedState(String file, String sign) {
    this(file + " is damaged: " + sign);
  }

  private DamagedState(String finding) {
    super(finding + ". Put it back from a copy, or start the run to be told the other ways on");
    this.finding = finding;
  }

  /** The file and what is wrong with it, with no advice. */
  public String finding() {
    return finding;
  }

  /** The refusal of a start that has nothing else to go on from. */
  public TidetableException beyondRepair() {
    return new TidetableException(
        finding
            + ". Nothing else that is stored matches the run's results: put the file back from a"
            + " copy, or start over with --fresh, which writes the earlier results again",
        this);
  }
}
