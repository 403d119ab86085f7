package dev.tidetable.internal.expression;

import com.ezylang.evalex.parser.ASTNode;
import com.ezylang.evalex.parser.Token;
import com.ezylang.evalex.parser.Token.TokenType;
import dev.tidetable.internal.table.DecimalMath;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.BooleanColumn;
import dev.tidetable.table.Column;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A syntax tree to nodes that can be computed. */
final class Nodes {
  private static final String COLUMN = "col";
  private static final String TIME = "time";
  private static final int DEEPEST = 250;

  private Nodes() {}

  static List<String> functionNames() {
    return Stream.concat(Operations.ALL.stream().map(Operation::name), Stream.of(COLUMN, TIME))
        .filter(name -> Character.isLetter(name.charAt(0)))
        .distinct()
        .toList();
  }

  static Node of(ASTNode tree, int depth) {
    Token token = tree.getToken();
    int position = token.getStartPosition();
    String text = token.getValue();
    if (depth > DEEPEST) {
      throw new Mistake(position, "past the limit of " + DEEPEST + " operations inside each other");
    }
    return switch (token.getType()) {
      case NUMBER_LITERAL -> number(position, text);
      case STRING_LITERAL -> new Node.Literal(position, TextColumn.of(text));
      case STRUCTURE_SEPARATOR -> dotted(tree);
      case VARIABLE_OR_CONSTANT ->
          text.equals("true") || text.equals("false")
              ? new Node.Literal(position, BooleanColumn.of(Boolean.parseBoolean(text)))
              : new Node.Reference(position, text);
      default ->
          switch (text) {
            case COLUMN -> new Node.Reference(position, quoted(tree, "Air Quality"));
            case TIME ->
                new Node.Literal(position, time(position, quoted(tree, "2024-01-01T00:00:00Z")));
            default -> {
              List<Node> operands = new ArrayList<>();
              for (ASTNode operand : tree.getParameters()) {
                operands.add(of(operand, depth + 1));
              }
              yield call(position, text, operands);
            }
          };
    };
  }

  private static Node call(int position, String name, List<Node> operands) {
    int count = operands.size();
    if (count > 2 && Operations.FOLDING.contains(name)) {
      List<Node> fewer = new ArrayList<>();
      // Pairing neighbours keeps the tree shallow, however many values there are.
      for (int i = 0; i < count; i += 2) {
        fewer.add(
            i + 1 < count ? call(position, name, operands.subList(i, i + 2)) : operands.get(i));
      }
      return call(position, name, fewer);
    }
    List<Operation> named = Operations.ALL.stream().filter(one -> one.name().equals(name)).toList();
    if (named.isEmpty()) {
      throw new Mistake(position, Spelling.unknown("function", name, functionNames()));
    }
    for (Operation operation : named) {
      if (operation.takes().size() == count) {
        return Call.of(position, operation, operands);
      }
    }
    String counts =
        Operations.FOLDING.contains(name)
            ? "2 or more"
            : named.stream()
                .map(one -> String.valueOf(one.takes().size()))
                .collect(Collectors.joining(" or "));
    throw new Mistake(
        position,
        name + " takes " + counts + (counts.equals("1") ? " value" : " values") + ", not " + count);
  }

  /** A nested field's name, such as engine.rpm. */
  private static Node.Reference dotted(ASTNode tree) {
    Token token = tree.getToken();
    if (token.getType() == TokenType.VARIABLE_OR_CONSTANT) {
      return new Node.Reference(token.getStartPosition(), token.getValue());
    }
    if (token.getType() != TokenType.STRUCTURE_SEPARATOR) {
      throw new Mistake(
          token.getStartPosition(), "only the parts of a column's name have dots between them");
    }
    Node.Reference outer = dotted(tree.getParameters().get(0));
    return new Node.Reference(
        outer.position(), outer.name() + "." + dotted(tree.getParameters().get(1)).name());
  }

  private static String quoted(ASTNode call, String example) {
    List<ASTNode> operands = call.getParameters();
    if (operands.size() != 1 || operands.get(0).getToken().getType() != TokenType.STRING_LITERAL) {
      String name = call.getToken().getValue();
      throw new Mistake(
          call.getToken().getStartPosition(),
          name + " takes quoted text, as in " + name + "(\"" + example + "\")");
    }
    return operands.get(0).getToken().getValue();
  }

  private static Node number(int position, String text) {
    boolean whole = text.chars().allMatch(Character::isDigit);
    try {
      return whole
          ? new Node.Literal(position, LongColumn.of(Long.parseLong(text)))
          : fraction(position, new BigDecimal(text));
    } catch (NumberFormatException e) {
      throw new Mistake(
          position,
          text
              + (whole
                  ? " does not fit in 64 bits; add .0 for a double"
                  : " is not a decimal number"));
    }
  }

  private static Node fraction(int position, BigDecimal value) {
    Column real = DoubleColumn.of(value.doubleValue());
    return new Node.Literal(
        position,
        real,
        DecimalMath.typeOf(value).map(type -> Column.repeat(type, value, 1)).orElse(real));
  }

  private static Column time(int position, String text) {
    try {
      return TimeColumn.of(Instant.parse(text));
    } catch (DateTimeException | TidetableException e) {
      throw new Mistake(
          position,
          "\"" + text + "\" is not a time such as 2024-01-01T00:00:00Z, in the years 1678 to 2261");
    }
  }
}
