#include <tangle2.wirespan.mutable.hpp>

#include "keeping.hpp"
#include "owning.hpp"
#include "subject.hpp"
#include "surviving.hpp"
#include "tangle.hpp"

template struct wirespan::Codec<tangle::wire::Knot>;
template struct wirespan::Codec<tangle::wire::Plain>;

namespace differential {

std::vector<Subject> tangle_subjects() {
  return {with_owning<Knot>(subject<Knot>()), with_owning<Plain>(subject<Plain>()),
          with_owning<Need>(subject<Need>()), with_owning<Bag>(subject<Bag>())};
}

void expect_kept_knots_agree(const std::vector<std::string>& records, Dice& dice) {
  expect_kept_frames_agree<Knot>(records, dice);
}

void expect_knot_survives(std::string_view bytes, const std::function<void()>& change) {
  expect_survives<Knot>(bytes, change);
}

}  // namespace differential
