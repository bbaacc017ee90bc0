/* Polynomials over GF(2), one bit a coefficient. A modulus has degree 1 to 64. */
#pragma once

#include "rng/ops.h"

typedef RngUnsignedWide RngPolynomial;

uint64_t bk_rng_power(RngPolynomial base, uint64_t exponent, RngPolynomial modulus);
/* The least n > 0 with x^n = 1. The modulus must have a constant term. */
uint64_t bk_rng_order_of_x(RngPolynomial modulus);
/* Owned uint64_t: the primes that divide 2^degree - 1. */
GArray *bk_rng_mersenne_factors(uint32_t degree);
bool bk_rng_is_primitive(RngPolynomial polynomial, const GArray *factors);
