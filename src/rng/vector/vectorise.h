/* Included first by files whose plain loops are meant to become vector code. Clang does that at
 * -O2; gcc needs asking. */
#pragma once

#if defined(__GNUC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#pragma GCC optimize("O3", "unroll-loops")
#endif
