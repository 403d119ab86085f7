package dev.tidetable.internal.builtin;

import dev.tidetable.table.Column;
import dev.tidetable.table.PrimitiveColumn;

/** The totals of the rows that have both a finite value and a finite weight. */
public record WeightedMean(DoubleDouble products, DoubleDouble weights) {
  static final WeightedMean NONE = new WeightedMean(DoubleDouble.ZERO, DoubleDouble.ZERO);

  /** With more rows. Each column of {@link Numbers#exact} is followed by its rounded form. */
  WeightedMean plus(
      Column cells, PrimitiveColumn numbers, Column weightCells, PrimitiveColumn weightNumbers) {
    double productsHi = products.hi();
    double productsLo = products.lo();
    double weightsHi = weights.hi();
    double weightsLo = weights.lo();
    for (int row = 0; row < numbers.size(); row++) {
      double value = Numbers.at(numbers, row);
      double weight = Numbers.at(weightNumbers, row);
      if (Double.isFinite(value) && Double.isFinite(weight)) {
        double weightRest = Numbers.rest(weightCells, row, weight);
        double product = value * weight;
        double lost =
            DoubleDouble.productError(value, weight, product)
                + (Numbers.rest(cells, row, value) * weight + value * weightRest);
        double next = productsHi + product;
        productsLo +=
            DoubleDouble.sumError(productsHi, product, next) + (Double.isFinite(lost) ? lost : 0);
        productsHi = next;
        next = weightsHi + weight;
        weightsLo += DoubleDouble.sumError(weightsHi, weight, next) + weightRest;
        weightsHi = next;
      }
    }
    return new WeightedMean(
        new DoubleDouble(productsHi, productsLo), new DoubleDouble(weightsHi, weightsLo));
  }

  WeightedMean merge(WeightedMean other) {
    return new WeightedMean(products.plus(other.products), weights.plus(other.weights));
  }

  /** NaN if the weights sum to 0. */
  double value() {
    return weights.value() == 0 ? Double.NaN : products.dividedBy(weights).value();
  }
}
