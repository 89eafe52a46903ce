// The globals that the host fills when it loads an image.
#include "environment.h"

PLUGIN_ACCESSIBLE struct device_environment __omp_rtl_device_environment;
PLUGIN_ACCESSIBLE struct device_info __ompwave_device_info;
