//! The first five programs as a person would port them: safe Rust, with every variable an `f64`.

use std::hint::black_box;

/// The port of the program with this name. It does one repetition.
pub fn port(name: &str) -> Option<fn()> {
    Some(match name {
        "loop" => nested_loop,
        "sieve" => sieve,
        "queens" => queens,
        "sort" => sort,
        "mandelbrot" => mandelbrot,
        _ => return None,
    })
}

/// Hiding the start keeps the compiler from working a whole program out in advance.
fn zero() -> f64 {
    black_box(0.0)
}

fn nested_loop() {
    let (mut k, mut m) = (zero(), vec![0.0; 6]);
    loop {
        k += 1.0;
        let a = k * 2.0 + 4.0 - 5.0;
        let mut l = 1.0;
        while l <= 5.0 {
            m[l as usize] = a + m[l as usize] - k;
            l += 1.0;
        }
        if k >= 200.0 {
            break;
        }
    }
    black_box((k, m));
}

fn sieve() {
    let (mut f, mut c, mut i) = (vec![0.0; 3001], 0.0, zero() + 2.0);
    while i <= 3000.0 {
        if f[i as usize] == 0.0 {
            c += 1.0;
            let mut j = i + i;
            while j <= 3000.0 {
                f[j as usize] = 1.0;
                j += i;
            }
        }
        i += 1.0;
    }
    black_box(c);
}

fn queens() {
    let (mut q, mut s, mut y) = (vec![0.0_f64; 7], 0.0, zero() + 1.0);
    'place: while y > 0.0 {
        q[y as usize] += 1.0;
        if q[y as usize] > 6.0 {
            q[y as usize] = 0.0;
            y -= 1.0;
            continue;
        }
        let mut i = 1.0;
        while i <= y - 1.0 {
            if q[i as usize] == q[y as usize] || (q[i as usize] - q[y as usize]).abs() == y - i {
                continue 'place;
            }
            i += 1.0;
        }
        if y == 6.0 { s += 1.0 } else { y += 1.0 }
    }
    black_box(s);
}

fn sort() {
    let (mut seed, mut a, mut i) = (zero() as u32 + 1, vec![0.0; 101], 1.0);
    while i <= 100.0 {
        seed = (seed + 1) * 75 % 65_537 - 1;
        a[i as usize] = (f64::from(seed) / 65_536.0 * 1000.0).floor();
        i += 1.0;
    }
    i = 2.0;
    while i <= 100.0 {
        let (v, mut j) = (a[i as usize], i - 1.0);
        while j > 0.0 && a[j as usize] > v {
            a[(j + 1.0) as usize] = a[j as usize];
            j -= 1.0;
        }
        a[(j + 1.0) as usize] = v;
        i += 1.0;
    }
    black_box(a);
}

fn mandelbrot() {
    let (mut attributes, mut v) = ([0_u8; 768], zero());
    while v <= 10.0 {
        let mut u = 0.0;
        while u <= 31.0 {
            let (mut x, mut y, a, b, mut n) = (0.0, 0.0, u / 11.0 - 2.1, v / 9.0, 1.0);
            while n <= 15.0 {
                (x, y) = (x * x - y * y + a, 2.0 * x * y + b);
                if x * x + y * y >= 4.0 {
                    break;
                }
                n += 1.0;
            }
            attributes[(32.0 * (11.0 + v) + u) as usize] = (8.0 * n - 8.0) as u8;
            attributes[(32.0 * (11.0 - v) + u) as usize] = (8.0 * n - 8.0) as u8;
            u += 1.0;
        }
        v += 1.0;
    }
    black_box(attributes);
}
