package dev.tidetable.internal.expression;

import com.ezylang.evalex.config.ExpressionConfiguration;
import com.ezylang.evalex.config.FunctionDictionaryIfc;
import com.ezylang.evalex.functions.FunctionIfc;
import com.ezylang.evalex.functions.basic.CoalesceFunction;
import com.ezylang.evalex.operators.OperatorIfc;
import com.ezylang.evalex.operators.arithmetic.PrefixMinusOperator;
import com.ezylang.evalex.parser.ASTNode;
import com.ezylang.evalex.parser.ParseException;
import com.ezylang.evalex.parser.ShuntingYardConverter;
import com.ezylang.evalex.parser.Token;
import com.ezylang.evalex.parser.Token.TokenType;
import com.ezylang.evalex.parser.Tokenizer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** Text to a syntax tree. EvalEx only parses: none of its operators or functions is ever run. */
final class Syntax {
  private static final String NO_VALUE = "a value is missing";
  private static final int MOST_TOKENS = 2_000;
  private static final Set<TokenType> VALUES =
      Set.of(TokenType.NUMBER_LITERAL, TokenType.STRING_LITERAL, TokenType.VARIABLE_OR_CONSTANT);
  private static final Set<TokenType> OPENERS =
      Set.of(TokenType.BRACE_OPEN, TokenType.FUNCTION, TokenType.PREFIX_OPERATOR);
  private static final ExpressionConfiguration GRAMMAR = grammar();

  private Syntax() {}

  static ASTNode parse(String text) {
    try {
      List<Token> tokens = new Tokenizer(text, GRAMMAR).parse();
      checkOrder(tokens, text.length() + 1);
      return new ShuntingYardConverter(text, tokens, GRAMMAR).toAbstractSyntaxTree();
    } catch (ParseException e) {
      String fault = String.valueOf(e.getMessage()).replace("brace", "parenthesis");
      if (fault.equals("Unexpected token after infix operator")
          || (fault.startsWith("Undefined operator")
              && startsWithInfix(text.substring(e.getStartPosition() - 1)))) {
        throw new Mistake(e.getStartPosition(), NO_VALUE);
      }
      boolean aboutAll = text.equals(e.getTokenString()) && fault.startsWith("Closing");
      throw new Mistake(
          aboutAll ? text.length() + 1 : e.getStartPosition(), fault.toLowerCase(Locale.ROOT));
    }
  }

  /** Where a value is due, the library knows only the operators that can start one. */
  private static boolean startsWithInfix(String rest) {
    return IntStream.rangeClosed(1, Math.min(2, rest.length()))
        .anyMatch(end -> GRAMMAR.getOperatorDictionary().hasInfixOperator(rest.substring(0, end)));
  }

  private static String noOperatorBefore(Token token) {
    return "an operator is missing"
        + switch (token.getValue().toLowerCase(Locale.ROOT)) {
          case "and" -> "; write && for \"and\"";
          case "or" -> "; write || for \"or\"";
          default -> "";
        };
  }

  /** Values and operators have to alternate. The library would take "a b +" and "max(a b)". */
  private static void checkOrder(List<Token> tokens, int end) {
    if (tokens.size() > MOST_TOKENS) {
      throw new Mistake(
          tokens.get(MOST_TOKENS).getStartPosition(),
          "past the limit of 2,000 names, values and operators");
    }
    Deque<Boolean> inCall = new ArrayDeque<>();
    boolean valueDue = true;
    TokenType previous = TokenType.COMMA;
    for (Token token : tokens) {
      TokenType type = token.getType();
      if (valueDue != (VALUES.contains(type) || OPENERS.contains(type))) {
        throw new Mistake(token.getStartPosition(), valueDue ? NO_VALUE : noOperatorBefore(token));
      }
      if (type == TokenType.BRACE_OPEN) {
        inCall.push(previous == TokenType.FUNCTION);
      } else if (type == TokenType.BRACE_CLOSE) {
        inCall.pop();
      } else if (type == TokenType.COMMA && (inCall.isEmpty() || !inCall.getFirst())) {
        throw new Mistake(token.getStartPosition(), "a comma belongs between a function's values");
      }
      valueDue = !VALUES.contains(type) && type != TokenType.BRACE_CLOSE;
      previous = type;
    }
    if (valueDue) {
      throw new Mistake(end, NO_VALUE);
    }
  }

  private static ExpressionConfiguration grammar() {
    ExpressionConfiguration grammar =
        ExpressionConfiguration.builder()
            .functionDictionary(new AnyFunction())
            .arraysAllowed(false)
            .implicitMultiplicationAllowed(false)
            .singleQuoteStringLiteralsAllowed(true)
            // Level with the signs, and grouping from the right: -x^2 is -(x^2), and x^-2 parses.
            .powerOfPrecedence(OperatorIfc.OPERATOR_PRECEDENCE_UNARY)
            .build();
    // "!" has to group from the right too, as a sign does.
    grammar.getOperatorDictionary().addOperator("!", new PrefixMinusOperator());
    return grammar;
  }

  /** Lets any name be called with any number of values, to be checked against our own list. */
  private static final class AnyFunction implements FunctionDictionaryIfc {
    private final FunctionIfc takesAnyNumber = new CoalesceFunction();

    @Override
    public void addFunction(String name, FunctionIfc function) {
      throw new UnsupportedOperationException();
    }

    @Override
    public FunctionIfc getFunction(String name) {
      return takesAnyNumber;
    }
  }
}
