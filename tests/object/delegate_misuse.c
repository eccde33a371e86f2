/// Each case must fail to compile.
#include <keel/object/asset.h>
#include <keel/object/delegate.h>

void on_number(KeelAsset *asset, const float *number);
void on_name(KeelAsset *asset, const KeelName *name);
int count(const float *number);

typedef KEEL_MULTICAST(float) Numbers;
typedef KEEL_DELEGATE(bool, float) Question;

void misuse(KeelAsset *asset, Numbers *numbers, Question *question) {
    keel_multicast_add(numbers, asset, on_number);
    keel_delegate_unbind(question);
#if defined(refuses_another_event)
    keel_multicast_add(numbers, asset, on_name);
#elif defined(refuses_another_object)
    keel_multicast_add(numbers, &asset->base, on_number);
#elif defined(refuses_another_result)
    keel_delegate_bind_function(question, count);
#elif defined(refuses_broadcasting_another_event)
    keel_broadcast(numbers, double, 1);
#endif
}
