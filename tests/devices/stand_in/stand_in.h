// A stand-in accelerator for Paddle's custom-device interface: two cards whose memory is the host's.
#pragma once

#include "paddle/phi/backends/device_ext.h"

// What Python can watch. The order is that of KINDS in __init__.py.
enum Event { READ, UPLOAD, KERNEL, KERNEL_FAILED };
void note(Event event, const char* kernel = "");

// False in a process that was forked after its parent used a card, as for CUDA.
bool may_use_cards();
void register_kernels();
void add_collectives(C_DeviceInterface& api);
extern "C" int stand_in_active_card();
