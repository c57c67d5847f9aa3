//! Run-time choice of instructions, so that one plain build is fast everywhere and runs everywhere.

/// Whether AVX2, FMA and the bit instructions of the same generation are there.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn has_avx2() -> bool {
    static DETECTED: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
    });
    *DETECTED
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
pub fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn has_avx512() -> bool {
    static DETECTED: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        has_avx2() && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")
    });
    *DETECTED
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
pub fn with_avx512<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

/// Whether AVX-512 is there with its dot products of bytes.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn has_vnni() -> bool {
    has_avx512() && is_x86_feature_detected!("avx512vnni")
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512vnni,avx512f,avx512bw,avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
pub fn with_vnni<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

/// Runs `kernel` compiled for the best instructions that this processor has.
///
/// Only inlined code inherits them: mark the closure, and what it calls, `#[inline(always)]`.
/// ARM needs no choice, as NEON is part of its 64-bit baseline.
#[inline(always)]
pub fn dispatch<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[inline(never)]
        fn baseline<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }

        // SAFETY: `has_avx2` has checked every feature that `with_avx2` enables.
        if has_avx2() { unsafe { with_avx2(kernel) } } else { baseline(kernel) }
    }
    #[cfg(not(target_arch = "x86_64"))]
    kernel()
}

/// Like [`dispatch`], but with AVX-512 where there is any: for kernels that are all long vectors.
#[inline(always)]
pub fn dispatch_wide<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if has_avx512() {
        // SAFETY: every feature that it enables has just been checked.
        return unsafe { with_avx512(kernel) };
    }
    dispatch(kernel)
}

/// Starts loading `item` into the cache.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of the x86-64 baseline, and a prefetch has no visible effect.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}
