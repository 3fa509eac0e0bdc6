// The part of the launch form that seats people, and gives them roles.

import { field, h, keys, redraw, select } from "./dom.js";
import { t } from "./texts.js";

/** `deal(roles)` says which cards are in play. `oncount` hears how many people there are. */
export function peopleFields(wish, oncount) {
  const element = h(".grid");
  let roles = [];

  function seat(count) {
    wish.humans = Array.from({ length: count }, (_, index) => wish.humans[index] ?? "random");
    draw();
  }

  function deal(dealt) {
    roles = dealt;
    wish.humans = wish.humans.map((key) =>
      roles.some((role) => role.key === key) ? key : "random",
    );
    draw();
  }

  function draw() {
    const { humans } = wish;
    const offered = [
      ["random", t("launch.draw")],
      ...roles.map((role) => [role.key, `${role.icon} ${role.name}`]),
    ];
    const seats = roles.reduce((sum, role) => sum + role.count, 0);
    const length = Math.max(seats, humans.length) - 1;
    const sizes = Array.from({ length }, (_, index) => [index + 2, index + 2]);
    oncount(humans.length);
    redraw(element, [humans.length, roles], () => [
      humans.length > 1 && field(t("launch.people"), select(sizes, humans.length, seat)),
      humans.map((role, index) =>
        field(
          index ? t("launch.friend", { number: index }) : t("launch.your_role"),
          select(offered, role, (picked) => (wish.humans = wish.humans.with(index, picked))),
        ),
      ),
    ]);
  }

  const parts = [0, 1, 2].map((count) => [count, t(`launch.part_${count}`)]);
  const part = keys(t("launch.part"), parts, Math.min(wish.humans.length, 2), seat);
  return { part, element, deal };
}
