// A host in C++, with a namespace, a base class and a template.
extern "C" {
#include "toy.h"
}

namespace game {

template <typename T> struct Ref { T *pointer; };

class Entity {
  public:
    virtual ~Entity() {
    }
    static int count;
    void *sprite; /* holder */
};

class Player : public Entity {
  public:
    Ref<Entity> target; /* holder */
};

Player player;
void *world; /* holder */

} // namespace game

int main() {
    toy_old(&game::player, sizeof game::player, "game::Player");
    TOY_MEMBER(&game::player, sprite, "game::Player.sprite");
    TOY_MEMBER(&game::player, target.pointer, "game::Player.target.pointer");
    TOY_GLOBAL(game::world, "world");
    genaware_host host = toy_host();
    genaware_stop(toy_collect(&host));
}
