/* The links of all referrers by target, for asking about many addresses. */
#pragma once

#include "kinds/xref/xref.h"

typedef struct BkMentions BkMentions;

typedef struct BkMention {
    const BkReferrer *referrer;
    const BkLink *link;
} BkMention;

typedef struct BkMentionSpan {
    const BkMention *first, *end;
} BkMentionSpan;

BkMentions *bk_mentions_new(const BkXref *xref);
void bk_mentions_free(BkMentions *mentions);
/* By target, then node. Only those for which bk_referrers_share holds mean `owner`'s addresses. */
BkMentionSpan bk_mentions_near(const BkMentions *mentions, const BkReferrer *owner, BkRange range);
/* Whether a run has seen one of those addresses of `owner` being read. */
bool bk_mentions_seen_read(const BkMentions *mentions, const BkReferrer *owner, BkRange range);
