;;;; Remembering what CCGlab's pure functions return, so that each question is asked once.

(in-package :bridge)

(defmacro wrap (name parameters &body body)
  "Put BODY in front of CCGlab's function NAME, which BODY calls as ORIGINAL."
  `(let ((function (fdefinition ',name)))
     (declare (function function))
     (macrolet ((original (&rest arguments) `(funcall function ,@arguments)))
       (setf (fdefinition ',name) (lambda ,parameters ,@body)))))

;;; Rules. They pass logical forms on unread, so their outcome depends on the two states alone,
;;; unless a singleton argument makes them look at the input.

(defun probe (state term)
  (let ((solution (make-hash-table :test 'equal)))
    (setf (gethash 'lab::syn solution) (state-category state)
          (gethash 'lab::tag solution) (state-tag state)
          (gethash 'lab::sem solution) term)
    solution))

;; Only 7.3 passes the two spans.
(wrap lab::ccg-combine (left-item right-item left-lexical right-lexical &optional left-span right-span)
  (let* ((left (origin-state (item-origin left-item)))
         (right (origin-state (item-origin right-item)))
         (known (state-combinations left))
         (origins (gethash (state-id right) known :unknown)))
    (when (eq origins :unknown)
      (let ((solutions (multiple-value-list
                        (multiple-value-call function (probe left :left) (probe right :right)
                          left-lexical right-lexical (if left-span (values left-span right-span) (values))))))
        (setf origins (loop for solution in solutions
                            when solution collect (solution-origin solution (gethash 'lab::lex solution)))))
      (unless (or (state-wants-singleton left) (state-wants-singleton right))
        (setf (gethash (state-id right) known) origins)))
    (values (and origins (make-item (first origins)))
            (and (rest origins) (make-item (second origins))))))

;;; Logical forms. A meaning is the number of a normal form. An item's is found from those of its
;;; children: normal forms are unique, so reducing the parts first gives what reducing the whole does.

(defconstant +most-reductions+ 10000)
(defconstant +largest-term+ 100000)

(defvar *reductions-left* +most-reductions+)
(defvar *normalize* #'lab::beta-normalize-outer)

(defun term-hash (term &optional bound)
  "The same for terms that differ only in the names of their bound variables."
  (flet ((mix (left right)
           (logand (+ (* 1000003 (the (unsigned-byte 40) left)) (* 8191 (the (unsigned-byte 40) right)) 1)
                   #xffffffffff)))
    (cond ((atom term) (or (position term (the list bound)) (logand (sxhash term) #xffffffffff)))
          ((cddr term) (mix 3 (term-hash (third term) (cons (second term) bound))))
          (t (let ((hash (mix (term-hash (first term) bound) (term-hash (second term) bound))))
               (logxor hash (ash hash -17)))))))

(defun term-size (term)
  "Its number of conses."
  (if (consp term) (+ 1 (term-size (car term)) (term-size (cdr term))) 0))

(defvar *meanings* (make-hash-table :test #'lab::alpha-equivalent :hash-function #'term-hash))
(defvar *terms* (make-array 0 :adjustable t :fill-pointer t))

(defun term-meaning (term)
  (let* ((*reductions-left* +most-reductions+)
         (normal (funcall *normalize* term)))
    (or (gethash normal *meanings*)
        (let ((size (term-size normal)))
          (when (> size +largest-term+)
            (past-limit :limit "a logical form has more than ~:D parts" +largest-term+))
          ;; Its conses and its place in three tables, twice over for the collector.
          (take-room (ceiling (* 32 (+ size 6)) +bytes-per-item+))
          (setf (gethash normal *meanings*) (vector-push-extend normal *terms*))))))

(defun find-meaning (item)
  (or (item-meaning item)
      (setf (item-meaning item)
            (let* ((origin (item-origin item))
                   (known (origin-meanings origin)))
              (if known
                  (let* ((left (find-meaning (item-left item)))
                         (right (find-meaning (item-right item)))
                         (key (+ (* 1000000007 (the (unsigned-byte 29) left)) (the (unsigned-byte 29) right))))
                    (or (gethash key known)
                        (setf (gethash key known)
                              (term-meaning (sublis `((:left . ,(aref *terms* left)) (:right . ,(aref *terms* right)))
                                                    (origin-term origin))))))
                  (term-meaning (origin-term origin)))))))

(wrap lab::beta-reduce (redex)
  (when (minusp (decf *reductions-left*))
    (past-limit :limit "a logical form has no normal form within ~:D steps" +most-reductions+))
  (original redex))

(setf (fdefinition 'lab::beta-normalize-outer)
      (lambda (term) (if (item-p term) (find-meaning term) (term-meaning term)))
      *term-of* (lambda (meaning) (aref *terms* meaning)))

(wrap lab::alpha-equivalent (one other)
  (if (typep one 'fixnum) (eql one other) (original one other)))

;;; What is remembered serves later inputs too, until there is this much of it.

(defconstant +most-states-kept+ 10000)

(defun forget-all ()
  (mapc #'clrhash (list *states* *meanings* *meanings-by-term*))
  (setf *terms* (make-array 0 :adjustable t :fill-pointer t)))

;; Called whenever the switches change.
(wrap lab::reset-globals ()
  (forget-all)
  (original))

;; What survives one collection is nearly all chart, which lives until the next input. Do not copy it again.
(setf (sb-ext:generation-number-of-gcs-before-promotion 0) 0
      (sb-ext:generation-bytes-consed-between-gcs 1) (floor (sb-ext:dynamic-space-size) 4))

(wrap lab::ccg-deduce (words)
  (clear-chart (length words))
  (when (or (> (length *terms*) (/ (chart-capacity) 32)) (> (hash-table-count *states*) +most-states-kept+))
    (forget-all))
  (when (> (sb-kernel:dynamic-usage) (/ (sb-ext:dynamic-space-size) 5))
    (sb-ext:gc :full t))
  (original words))

;;; CCGlab compares each derivation's logical form with every one so far. Show it only the equal one.

(let ((one (make-hash-table)))
  (wrap lab::add-to-cky-lf-sum (place)
    (let* ((all lab::*cky-lf-hashtable*)
           (meaning (find-meaning (chart-item place)))
           (total (gethash meaning all))
           (lab::*cky-lf-hashtable* one))
      (when total
        (setf (gethash meaning one) total))
      (original place)
      (setf (gethash meaning all) (gethash meaning one))
      (remhash meaning one))))
