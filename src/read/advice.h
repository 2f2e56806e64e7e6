#pragma once

#include "read/names.h"
